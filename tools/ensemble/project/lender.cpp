#include "tools/ensemble/project/lender.h"

#include <algorithm>
#include <utility>

#include "libadarare/support/error.h"

namespace adarare::project {
namespace {

using dispatch::Ending;

std::vector<bool> availability(const Plan& plan) {
  std::vector<bool> is_available;
  is_available.reserve(plan.harnesses.size());
  for (const auto& harness : plan.harnesses) is_available.push_back(harness.has_value());
  return is_available;
}

scheduling::Outcome outcome_of(const store::ProjectTurn& turn) {
  return {.new_edges = turn.new_edges, .new_paths = turn.finds, .crashes = turn.crashes};
}

size_t instances_in(const dispatch::Status& status) {
  size_t count = 0;
  for (const dispatch::EngineStatus& engine : status.engines) count += engine.instances;
  return count;
}

// Each instance holds a copy of the corpus, and a harness may be opened thousands of times. The
// last folder stays, because the next takes its number from it.
void remove_spent_instances(const std::filesystem::path& out) {
  std::vector<store::InstanceFolder> instances = store::list_instances(out);
  if (!instances.empty()) instances.pop_back();
  for (const store::InstanceFolder& instance : instances) {
    std::error_code ignored;
    if (dispatch::is_collected(instance.path)) remove_all(instance.path, ignored);
  }
}

}  // namespace

Lender::Lender(Plan plan, store::ProjectManifest& manifest, ensemble::Display& display)
    : plan_(std::move(plan)),
      manifest_(manifest),
      display_(display),
      rota_(plan_.rota, availability(plan_)),
      log_(plan_.out / store::kProjectTurnsFile, store::kProjectTurnsHeader),
      members_(plan_.harnesses.size()),
      workers_(plan_.cores.size()),
      start_ms_(store::read_clock(plan_.out)) {
  recall_turns();
}

void Lender::recall_turns() {
  for (const store::ProjectTurn& turn : store::read_project_turns(plan_.out, members_.size())) {
    rota_.recall(turn.harness, turn.start_ms, turn.end_ms, outcome_of(turn));
    start_ms_ = std::max(start_ms_, turn.end_ms);
    count(turn);
  }
  log_.publish();
}

std::optional<dispatch::Pause> Lender::step(int64_t run_ms) {
  constexpr int64_t kLongestPauseMs = 1000;
  run_ms_ = run_ms;
  dispatch::Pause pause{.run_ms = run_ms + kLongestPauseMs};
  if (const std::optional<int64_t> end_ms = plan_.rota.duration_ms; end_ms && !ending_) {
    if (run_ms >= *end_ms) stop(Ending::kTimeUp);
    pause.run_ms = std::min(pause.run_ms, *end_ms);
  }
  std::set<size_t> busy;
  for (const Worker& worker : workers_) {
    if (worker.loan) busy.insert(worker.loan->harness);
  }
  for (const size_t harness : busy) attempt(harness, [&] { advance(harness, pause); });
  if (ending_ && busy.empty()) return std::nullopt;

  // Opening an ensemble takes a while, so the clock is read again before the next loan.
  const auto is_free = [](const Worker& worker) { return !worker.loan; };
  const auto free = std::ranges::find_if(workers_, is_free);
  if (free != workers_.end() && !ending_) {
    lend(free - workers_.begin());
    pause = {run_ms};
  }
  if (ending_ && std::ranges::all_of(workers_, is_free)) pause = {run_ms};
  return pause;
}

void Lender::stop(Ending why) {
  if (ending_) return;
  ending_ = why;
  for (const Member& member : members_) {
    if (member.campaign) member.campaign->loop().stop(why);
  }
}

void Lender::lend(size_t worker) {
  const std::optional<scheduling::Loan> loan = rota_.begin(now_ms());
  if (!loan) return stop(Ending::kNoEngines);
  workers_[worker] = {loan};
  make_room();
  attempt(loan->harness, [&] {
    Member& member = members_[loan->harness];
    if (!member.campaign) open(loan->harness);
    member.campaign->loop().lend(worker, loan->length_ms);
  });
}

void Lender::open(size_t harness) {
  const ensemble::Options& options = plan_.harnesses[harness].value();
  const auto say = [this, harness](const std::string& message) {
    if (!members_[harness].said.insert(message).second) return;
    display_.say(fmt::format("{}: {}", manifest_.harnesses[harness].name, message));
  };
  const auto say_once = [this](const std::string& message) {
    if (said_of_machine_.insert(message).second) display_.say(message);
  };
  const auto on_turn = [this](const dispatch::TurnRecord& turn) {
    workers_[turn.worker].turn = turn;
  };
  Member& member = members_[harness];
  member.campaign = std::make_unique<ensemble::Campaign>(
      options, ensemble::Host{.cores = plan_.cores,
                              .lends_workers = true,
                              .wants_one_engine = plan_.wants_one_engine,
                              .say = say,
                              .say_of_machine = say_once,
                              .mention = [](const std::string&) {},
                              .on_turn = on_turn,
                              .node = plan_.node});
  member.opened_ms = run_ms_;
  remove_spent_instances(options.harness.out);
}

void Lender::advance(size_t harness, dispatch::Pause& pause) {
  Member& member = members_[harness];
  dispatch::Loop& loop = member.campaign->loop();
  const std::optional<dispatch::Pause> own = loop.step(run_ms_ - member.opened_ms);
  if (own) {
    pause.run_ms = std::min(pause.run_ms, own->run_ms + member.opened_ms);
    pause.descriptors.insert(pause.descriptors.end(), own->descriptors.begin(),
                             own->descriptors.end());
  }
  if (!own && loop.ending() == Ending::kNoEngines) {
    throw Error("no engine is left. Their logs are under {}.",
                (plan_.harnesses[harness].value().harness.out / store::kInstancesFolder).string());
  }
  for (size_t index = 0; index < workers_.size(); ++index) {
    const std::optional<scheduling::Loan>& loan = workers_[index].loan;
    if (loan && loan->harness == harness && (!own || !loop.holds(index))) take_back(index);
  }
}

void Lender::take_back(size_t worker) {
  const auto [lent, record] = std::exchange(workers_[worker], {});
  const scheduling::Loan& loan = lent.value();
  Member& member = members_[loan.harness];
  if (member.campaign) member.last = member.campaign->loop().status();
  const dispatch::TurnRecord own = record.value_or(dispatch::TurnRecord());
  const store::ProjectTurn turn{.harness = loan.harness,
                                .worker = worker,
                                .reason = std::string(loan.reason),
                                .start_ms = loan.start_ms,
                                .end_ms = now_ms(),
                                .new_edges = own.outcome.new_edges,
                                .finds = own.outcome.new_paths,
                                .crashes = own.outcome.crashes,
                                .executions = own.executions,
                                .edges = member.last.edges};
  rota_.finish(loan, turn.end_ms, outcome_of(turn));
  // A loan that came to no fuzzing is left out, so that the next run begins with its harness.
  if (!record) return;
  member.was_reached = true;
  count(turn);
  dispatch::TurnRecord shown = *record;
  shown.turn = turns_;
  shown.engine = manifest_.harnesses[loan.harness].name;
  shown.end_ms = turn.end_ms;
  display_.show_turn(shown, /*with_reward=*/false);
}

void Lender::count(const store::ProjectTurn& turn) {
  log_.append(store::project_turns_row(turn));
  ++turns_;
  dispatch::EngineStatus& totals = members_[turn.harness].totals;
  totals.busy_ms += turn.end_ms - turn.start_ms;
  ++totals.turns;
  totals.finds += turn.finds;
  totals.crashes += turn.crashes;
  totals.edges = turn.edges;
}

// Of equally barren harnesses, the one that ran last will wait longest for its next turn.
void Lender::make_room() {
  while (true) {
    size_t living = 0;
    std::optional<size_t> least;
    const auto promise = [&](size_t harness) {
      return std::pair(rota_.last_yield(harness), ~rota_.last_turn(harness));
    };
    for (size_t harness = 0; harness < members_.size(); ++harness) {
      const size_t workers = workers_of(harness);
      const Member& member = members_[harness];
      living += std::max(workers, member.campaign ? instances_in(member.last) : 0);
      if (!member.campaign || workers > 0) continue;
      if (!least || promise(harness) < promise(*least)) least = harness;
    }
    if (living <= plan_.instance_limit || !least) return;
    attempt(*least, [&] { shut(*least); });
  }
}

void Lender::shut(size_t harness) {
  Member& member = members_[harness];
  dispatch::Loop& loop = member.campaign->loop();
  loop.stop(Ending::kTimeUp);
  if (workers_of(harness) == 0) loop.step(loop.run_ms());  // Ends its parked fuzzers.
  loop.save_clock();
  loop.close();
  for (std::filesystem::path& path : loop.take_unsynced()) unsynced_.push_back(std::move(path));
  member.campaign->finish();
  member.campaign.reset();
}

template <typename Work>
void Lender::attempt(size_t harness, Work work) {
  try {
    work();
  } catch (const std::runtime_error& failure) {
    Member& member = members_[harness];
    if (member.campaign) member.campaign->fail(failure);
    for (size_t index = 0; index < workers_.size(); ++index) {
      const std::optional<scheduling::Loan>& loan = workers_[index].loan;
      if (loan && loan->harness == harness) take_back(index);
    }
    member.campaign.reset();
    rota_.retire(harness);
    store::ProjectHarness& stored = manifest_.harnesses[harness];
    stored.problem = failure.what();
    display_.say(fmt::format("{} cannot be fuzzed: {}", stored.name, stored.problem));
    store::write_project(plan_.out, manifest_);
  }
}

size_t Lender::workers_of(size_t harness) const {
  return std::ranges::count_if(workers_, [&](const Worker& worker) {
    return worker.loan && worker.loan->harness == harness;
  });
}

std::vector<std::filesystem::path> Lender::take_unsynced() {
  std::vector<std::filesystem::path> paths = std::exchange(unsynced_, {});
  for (const Member& member : members_) {
    if (!member.campaign) continue;
    for (auto& path : member.campaign->loop().take_unsynced()) paths.push_back(std::move(path));
  }
  paths.push_back(plan_.out / store::kProjectTurnsFile);
  paths.push_back(plan_.out);
  return paths;
}

void Lender::close() {
  for (size_t harness = 0; harness < members_.size(); ++harness) {
    if (members_[harness].campaign) attempt(harness, [&] { shut(harness); });
  }
  log_.close();
}

dispatch::Status Lender::status() const {
  dispatch::Status status{.time_ms = now_ms(),
                          .is_stopping = ending_.has_value(),
                          .turns = turns_,
                          .heading = "harness"};
  for (size_t harness = 0; harness < members_.size(); ++harness) {
    if (!plan_.harnesses[harness]) continue;
    const Member& member = members_[harness];
    dispatch::EngineStatus row = member.totals;
    row.name = manifest_.harnesses[harness].name;
    row.running = workers_of(harness);
    const bool is_busy = member.campaign && row.running > 0;
    const dispatch::Status own = is_busy ? member.campaign->loop().status() : member.last;
    row.instances = std::max(row.running, member.campaign ? instances_in(own) : 0);
    row.edges = std::max(row.edges, own.edges);
    row.crashes = std::max(row.crashes, own.crashes);
    row.is_retired = !manifest_.harnesses[harness].problem.empty();
    status.edges += row.edges;
    status.corpus += std::max(row.finds, own.corpus);
    status.crashes += row.crashes;
    status.hangs += own.hangs;
    status.engines.push_back(std::move(row));
  }
  // A terminal may have room for only the first rows.
  std::ranges::stable_sort(status.engines, std::greater(),
                           [](const dispatch::EngineStatus& row) { return row.running; });
  return status;
}

std::vector<std::string> Lender::unreached() const {
  std::vector<std::string> names;
  for (size_t harness = 0; harness < members_.size(); ++harness) {
    const store::ProjectHarness& stored = manifest_.harnesses[harness];
    if (stored.in_last_run && stored.problem.empty() && !members_[harness].was_reached) {
      names.push_back(stored.name);
    }
  }
  return names;
}

}  // namespace adarare::project
