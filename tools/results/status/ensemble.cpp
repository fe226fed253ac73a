#include <algorithm>
#include <map>

#include "libadarare/support/display.h"
#include "tools/ensemble/store/decisions.h"
#include "tools/ensemble/store/failure.h"
#include "tools/ensemble/store/folder.h"
#include "tools/ensemble/store/inputs.h"
#include "tools/results/campaign/campaign.h"
#include "tools/results/status/status.h"

namespace adarare::status {
namespace {

// The instances in the order of their folders, and then any whose folder is gone.
class Roster {
 public:
  explicit Roster(std::vector<InstanceStatus>& rows) : rows_(rows) {}

  InstanceStatus& row(const std::string& name, const std::string& engine) {
    const auto [place, is_new] = places_.emplace(name, rows_.size());
    if (is_new) {
      rows_.push_back({.name = printable(name),
                       .figures = {.corpus = 0},
                       .engine = printable(engine),
                       .turns = 0,
                       .new_edges = 0});
    }
    return rows_[place->second];
  }

 private:
  std::vector<InstanceStatus>& rows_;
  std::map<std::string, size_t> places_;
};

void add_turn(const store::TurnRecord& turn, InstanceStatus& row) {
  ++*row.turns;
  *row.new_edges += turn.outcome.new_edges;
  Figures& figures = row.figures;
  *figures.corpus += turn.outcome.new_paths;
  figures.run_time_sec += turn.fuzzing_ms / 1000.0;
  if (turn.executions > 0) figures.execs = figures.execs.value_or(0) + turn.executions;
  if (figures.execs && figures.run_time_sec > 0) {
    figures.execs_per_sec = *figures.execs / figures.run_time_sec;
  }
}

}  // namespace

Status read_ensemble(const campaign::Campaign& campaign, int64_t now_unix_ms) {
  const std::filesystem::path& out = campaign.folder;
  const store::Manifest manifest = store::read_manifest(out);
  Status status;
  Roster roster(status.instances);
  for (const store::InstanceFolder& instance : store::list_instances(out)) {
    roster.row(instance.path.filename(), instance.engine);
  }

  Figures& total = status.total;
  std::optional<double> last_find_sec;
  store::DecisionReader reader(out);
  store::TurnRecord turn;
  while (reader.next(turn)) {
    add_turn(turn, roster.row(turn.instance, turn.engine));
    total.run_time_sec = std::max(total.run_time_sec, turn.end_ms / 1000.0);
    total.edges = turn.edges;
    total.execs = total.execs.value_or(0) + turn.executions;
    if (turn.outcome.new_edges > 0) last_find_sec = total.run_time_sec;
  }
  if (total.execs && total.run_time_sec > 0)
    total.execs_per_sec = *total.execs / total.run_time_sec;
  total.run_time_sec = std::max(total.run_time_sec, store::read_clock(out) / 1000.0);
  total.corpus = campaign::list_folder(out / "corpus").size();

  if (store::running_process(out)) {
    status.state = total.edges ? campaign::State::kRunning : campaign::State::kStarting;
  } else {
    const bool failed = manifest.ending.empty() || manifest.ending == "no_engines";
    status.state = failed ? campaign::State::kDead : campaign::State::kFinished;
    if (const auto error = store::read_failure(out); error && failed) {
      status.failure = printable(*error);
    }
  }
  if (last_find_sec) total.since_find_sec = total.run_time_sec - *last_find_sec;

  for (const campaign::Instance& instance : campaign.instances) {
    const InstanceStatus own = read_afl_instance(instance, now_unix_ms);
    InstanceStatus& row = roster.row(instance.name, "");
    row.stability = own.stability;
    row.timeout_share = own.timeout_share;
    row.batches = own.batches;
    row.sanitizers = own.sanitizers;
    row.sanitizer_warning = own.sanitizer_warning;
  }
  return status;
}

}  // namespace adarare::status
