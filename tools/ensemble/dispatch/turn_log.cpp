#include "tools/ensemble/dispatch/turn_log.h"

#include <algorithm>
#include <utility>

#include "libadarare/support/error.h"
#include "tools/ensemble/store/folder.h"

namespace adarare::dispatch {

TurnLog::TurnLog(const std::filesystem::path& out, std::vector<std::string> engines)
    : out_(out),
      engines_(std::move(engines)),
      log_(out / store::kDecisionsFile, store::decisions_header(engines_)),
      totals_(engines_.size()) {
  store::DecisionReader reader(out);
  for (TurnRecord record; reader.next(record);) {
    std::vector<scheduling::Score> scores(engines_.size());
    std::vector<int64_t> running(engines_.size(), store::kUnavailable);
    for (size_t column = 0; column < record.scores.size(); ++column) {
      const size_t engine = index_of(reader.engines()[column]);
      scores[engine] = record.scores[column];
      running[engine] = record.running[column];
    }
    record.running = std::move(running);
    record.scores = std::move(scores);
    scale_.normalise(record.raw_reward);
    enter(record);
    round_of_dispatch_[record.dispatch] = turns();
  }
  log_.publish();
}

scheduling::Scheduler TurnLog::restore(const scheduling::Options& options) const {
  scheduling::Scheduler scheduler(options);
  store::DecisionReader reader(out_);
  for (TurnRecord record; reader.next(record);) scheduler.report(turn_for_scheduler(record));
  return scheduler;
}

scheduling::Turn TurnLog::append(TurnRecord& record) {
  record.turn = turns() + 1;
  record.outcome.reward = scale_.normalise(record.raw_reward);
  enter(record);
  return turn_for_scheduler(record);
}

uint64_t TurnLog::round_of(uint64_t dispatch, int64_t time_ms) const {
  const auto found = round_of_dispatch_.find(dispatch);
  if (found != round_of_dispatch_.end()) return found->second;
  return std::upper_bound(ends_ms_.begin(), ends_ms_.end(), time_ms) - ends_ms_.begin();
}

size_t TurnLog::index_of(const std::string& engine) const {
  const auto found = std::find(engines_.begin(), engines_.end(), engine);
  if (found != engines_.end()) return found - engines_.begin();
  throw Error("{} names the engine \"{}\", which {} does not list. Mend one of them.",
              (out_ / store::kDecisionsFile).string(), engine, store::kManifestFile);
}

scheduling::Turn TurnLog::turn_for_scheduler(const TurnRecord& record) const {
  return {index_of(record.engine), record.start_ms, record.end_ms, record.context, record.outcome};
}

void TurnLog::enter(const TurnRecord& record) {
  EngineTotals& totals = totals_[index_of(record.engine)];
  log_.append(store::decisions_row(record));
  ++totals.turns;
  totals.new_edges += record.outcome.new_edges;
  totals.busy_ms += record.end_ms - record.start_ms;
  ends_ms_.push_back(record.end_ms);
  last_dispatch_ = std::max(last_dispatch_, record.dispatch);
}

}  // namespace adarare::dispatch
