#include "tools/ensemble/dispatch/loop.h"

#include <algorithm>
#include <utility>

#include "libadarare/support/error.h"
#include "tools/ensemble/store/edges.h"
#include "tools/ensemble/store/folder.h"

namespace adarare::dispatch {
namespace {

constexpr int64_t kLongestPauseMs = 1000;

store::Run describe_run(const Plan& plan, int64_t start_ms, uint64_t last_dispatch) {
  return {.start_ms = start_ms,
          .first_dispatch = last_dispatch + 1,
          .scheduler = plan.scheduler.name,
          .ablation = plan.scheduler.ablation,
          .ridge = plan.scheduler.ridge.value_or(0),
          .engines = plan.engines.size(),
          .workers = plan.cores.size(),
          .turn_ms = plan.scheduler.turn_ms,
          .budget_ms = plan.duration_ms ? start_ms + *plan.duration_ms : plan.scheduler.budget_ms};
}

}  // namespace

Loop::Loop(Plan plan, CoverageTracker tracker)
    : plan_(std::move(plan)),
      tracker_(std::move(tracker)),
      store_(plan_.out, plan_.peers.has_value()),
      turn_log_(plan_.out, plan_.engine_names),
      intake_(std::in_place, plan_.out, plan_.seeds, plan_.last_run, store_, turn_log_,
              take_imports()),
      run_(describe_run(plan_, intake_->resume_ms(),
                        std::max(store_.last_dispatch(), turn_log_.last_dispatch()))),
      scheduler_(turn_log_.restore(options_of(run_, plan_.scheduler.seed))),
      pools_(plan_.out, plan_.engines, plan_.instance_limit, plan_.say),
      workers_(plan_.cores.size()),
      last_dispatch_(run_.first_dispatch - 1),
      now_ms_(run_.start_ms),
      last_gain_ms_(run_.start_ms) {
  if (plan_.borrows_workers) return;
  for (size_t index = 0; index < workers_.size(); ++index) hire(index);
}

void Loop::hire(size_t index) {
  const auto make_replayer = [this, index] { return plan_.make_replayer(index); };
  workers_[index].evaluator.emplace(store_, tracker_, make_replayer, plan_.say,
                                    plan_.make_checkers(index));
}

void Loop::lend(size_t worker, int64_t turn_ms) {
  hire(worker);
  workers_[worker].lent_ms = turn_ms;
}

const store::Run& Loop::begin(int64_t unix_ms) {
  run_.start_unix_ms = unix_ms;
  return run_;
}

std::optional<Pause> Loop::step(int64_t run_ms) {
  now_ms_ = run_.start_ms + run_ms;
  if (plan_.duration_ms && run_ms >= *plan_.duration_ms) stop(Ending::kTimeUp);
  Pause pause{.run_ms = run_ms + kLongestPauseMs};
  if (plan_.duration_ms && !ending_) pause.run_ms = std::min(pause.run_ms, *plan_.duration_ms);

  if (intake_ && !ending_) take_in(pause);
  if (!intake_) {
    for (size_t index = 0; index < workers_.size(); ++index) tend(index, pause);
    offer_news();
  }
  const auto is_busy = [](const Worker& worker) { return worker.turn.has_value(); };
  if (!ending_ || std::any_of(workers_.begin(), workers_.end(), is_busy)) return pause;
  pools_.close();
  return std::nullopt;
}

void Loop::stop(Ending why) {
  if (ending_) return;
  ending_ = why;
  for (Worker& worker : workers_) {
    if (worker.turn) worker.turn->cut_short(now_ms_);
  }
}

std::vector<std::filesystem::path> Loop::take_unsynced() {
  std::vector<std::filesystem::path> paths = store_.take_unsynced();
  for (const std::string_view name : store::kKindFolders) paths.push_back(plan_.out / name);
  for (const char* name :
       {store::kInputsFile, store::kDecisionsFile, store::kEdgesFile, store::kClockFile}) {
    paths.push_back(plan_.out / name);
  }
  paths.push_back(plan_.out);
  return paths;
}

void Loop::close() {
  store_.close();
  turn_log_.close();
  if (edge_list_) edge_list_->close();
}

void Loop::take_in(Pause& pause) {
  bool is_done = true;
  for (Worker& worker : workers_) {
    if (!worker.evaluator || worker.evaluator->advance(intake_->batch(), now_ms_)) continue;
    is_done = false;
    wait_for(worker.evaluator->wake(), pause);
  }
  if (!is_done) return;

  intake_->finish();
  intake_.reset();
  if (store_.corpus().empty()) {
    throw Error(
        "no seed is of use: {} crashed the target, {} ran out of time or memory, and empty files "
        "do not count. "
        "Give -i an input that the target runs to the end, or raise -t or -m.",
        store_.count(Kind::kCrash), store_.count(Kind::kHang));
  }
  plan_.mention(fmt::format("loaded: edges {}, corpus {}, crashes {}, hangs {}", tracker_.edges(),
                            store_.count(Kind::kCorpus), store_.count(Kind::kCrash),
                            store_.count(Kind::kHang)));
  last_gain_ms_ = now_ms_;
  list_known_edges();
}

void Loop::list_known_edges() {
  edge_list_.emplace(plan_.out / store::kEdgesFile, store::kEdgesHeader);
  for (const auto& [edge, round] : tracker_.first_rounds()) {
    edge_list_->append(store::edges_row({edge, round}));
  }
  edge_list_->publish();
}

void Loop::tend(size_t index, Pause& pause) {
  Worker& worker = workers_[index];
  if (!worker.evaluator) return;
  if (worker.turn && advance_turn(worker)) {
    finish_turn(*worker.turn);
    worker.turn.reset();
    if (!pools_.any_available()) stop(Ending::kNoEngines);
    // Its copies of the target end too, or a project would keep some for each harness and core.
    if (worker.lent_ms) return worker.evaluator.reset();
  }
  if (!worker.turn && !ending_) start_turn(index);
  if (worker.turn) wait_for(worker.turn->wake(*worker.evaluator), pause);
}

std::vector<store::Import> Loop::take_imports() const {
  return plan_.peers ? plan_.peers->take_imports() : std::vector<store::Import>();
}

// Not before the intake has ended, because on a machine where the target cannot run, every input
// looks like a crash.
void Loop::offer_news() {
  std::vector<store::News> news = store_.take_news();
  if (plan_.peers && !news.empty()) plan_.peers->offer(std::move(news));
}

// A turn ends with the imports, and the files that the user has put in the corpus's folder.
bool Loop::advance_turn(Worker& worker) {
  RunningTurn& turn = worker.turn.value();
  Evaluator& evaluator = worker.evaluator.value();
  // Listing takes about a microsecond a file, so this keeps it to a fiftieth of the loop's time.
  constexpr int64_t kFilesPerMs = 20;
  if (!turn.advance(evaluator, now_ms_)) return false;
  if (!ending_ && !std::exchange(worker.has_imported, true)) {
    for (store::Import& import : take_imports()) {
      turn.add_seed(imported_candidate(std::move(import), now_ms_, turn_log_.turns()));
    }
  }
  if (now_ms_ < next_listing_ms_) return turn.advance(evaluator, now_ms_);
  next_listing_ms_ = now_ms_ + 1 + static_cast<int64_t>(store_.corpus().size()) / kFilesPerMs;
  for (const std::filesystem::path& file : store_.take_newcomers()) {
    turn.add_seed({.file = file, .origin = {.time_ms = now_ms_}, .round = turn_log_.turns()});
  }
  return turn.advance(evaluator, now_ms_);
}

void Loop::start_turn(size_t index) {
  Random random = random_for(plan_.scheduler.seed, ++last_dispatch_);
  // The scheduler is told no more than the log keeps, so that an audit can tell it the same.
  std::vector<int64_t> running = running_counts(pools_.states());
  scheduling::Decision decision = scheduler_.choose(request_for(now_ms_, running), random);
  Member member = pools_.take(decision.engine);
  std::vector<std::filesystem::path> imports = member.take_imports(store_);
  while (!member.instance->can_take(imports)) {
    pools_.replace(member);
    imports = member.take_imports(store_);
  }
  TurnRecord record{.worker = index,
                    .engine = plan_.engine_names[decision.engine],
                    .start_ms = now_ms_,
                    .context = decision.context,
                    .scores = std::move(decision.scores),
                    .running = std::move(running),
                    .finished = turn_log_.turns(),
                    .dispatch = last_dispatch_,
                    .imports = imports.size(),
                    .instance = member.folder.filename()};
  Worker& worker = workers_[index];
  worker.has_imported = false;
  RunningTurn& turn = worker.turn.emplace(std::move(member), std::move(record),
                                          worker.lent_ms.value_or(decision.length_ms), calendar());
  turn.member().instance->start_turn(plan_.cores[index], imports);
}

void Loop::finish_turn(RunningTurn& turn) {
  for (const exec::EdgeId edge : turn.batch().unearned_edges) {
    edge_list_->append(store::edges_row({edge, turn_log_.turns()}));
  }
  if (turn.took_place()) log_turn(turn);
  pools_.give_back(std::move(turn.member()), turn.has_failed());

  // Where no edge can be seen, a find is the only sign of progress.
  const Batch& batch = turn.batch();
  const bool gained = tracker_.edges() > 0
                          ? batch.gain.new_edges.size() + batch.unearned_edges.size() > 0
                          : batch.finds > 0;
  if (gained) last_gain_ms_ = now_ms_;
  // Judged only here, because edges come to light at the end of a turn.
  if (plan_.idle_ms && now_ms_ - last_gain_ms_ >= *plan_.idle_ms) stop(Ending::kIdle);
}

void Loop::log_turn(const RunningTurn& turn) {
  const Earnings earnings = tracker_.settle(turn.batch().gain, turn_log_.turns() + 1);
  TurnRecord record = turn.record();
  record.end_ms = now_ms_;
  record.unix_ms = calendar().date_of(now_ms_);
  record.edges = tracker_.settled_edges();
  record.raw_reward = earnings.raw_reward;
  record.outcome = earnings.outcome;
  record.outcome.new_paths = turn.batch().finds;
  record.outcome.crashes = turn.batch().crashes;
  scheduler_.report(turn_log_.append(record));
  for (const exec::EdgeId edge : turn.batch().gain.new_edges) {
    edge_list_->append(store::edges_row({edge, record.turn}));
  }
  plan_.on_turn(record);
}

void Loop::wait_for(const exec::Wake& wake, Pause& pause) const {
  pause.run_ms = std::min(pause.run_ms, std::max(wake.time_ms, now_ms_) - run_.start_ms);
  if (wake.descriptor >= 0) pause.descriptors.push_back(wake.descriptor);
}

Status Loop::status() const {
  Status status{.time_ms = now_ms_,
                .inputs_to_load = intake_ ? std::optional(intake_->remaining()) : std::nullopt,
                .is_stopping = ending_.has_value(),
                .turns = turn_log_.turns(),
                .edges = tracker_.edges(),
                .corpus = store_.count(Kind::kCorpus),
                .crashes = store_.count(Kind::kCrash),
                .hangs = store_.count(Kind::kHang)};
  for (size_t engine = 0; engine < plan_.engines.size(); ++engine) {
    const std::string& name = plan_.engine_names[engine];
    const EngineTotals& totals = turn_log_.totals(engine);
    status.engines.push_back({.name = name,
                              .busy_ms = totals.busy_ms,
                              .turns = totals.turns,
                              .finds = store_.count(Kind::kCorpus, name),
                              .edges = totals.new_edges,
                              .crashes = store_.count(Kind::kCrash, name),
                              .running = pools_.states()[engine].running,
                              .instances = pools_.instances(engine),
                              .is_available = pools_.states()[engine].available,
                              .is_retired = pools_.is_retired(engine)});
  }
  for (const Worker& worker : workers_) {
    if (!worker.turn) continue;
    status.engines[worker.turn->engine()].busy_ms += now_ms_ - worker.turn->record().start_ms;
  }
  return status;
}

}  // namespace adarare::dispatch
