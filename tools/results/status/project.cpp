#include <algorithm>

#include "libadarare/support/display.h"
#include "tools/ensemble/store/failure.h"
#include "tools/ensemble/store/folder.h"
#include "tools/ensemble/store/project.h"
#include "tools/results/status/status.h"
#include "tools/results/triage/stored.h"

namespace adarare::status {
namespace {

using campaign::State;

// The time is that of its turns. What its latest afl-fuzz says stands for the harness.
void fill_row(const Status& own, InstanceStatus& row) {
  const double run_time_sec = row.figures.run_time_sec;
  row.figures = {.run_time_sec = run_time_sec,
                 .execs = own.total.execs,
                 .edges = own.total.edges,
                 .corpus = own.total.corpus,
                 .crashes = own.total.crashes,
                 .hangs = own.total.hangs,
                 .since_find_sec = row.figures.since_find_sec};
  if (own.total.execs && run_time_sec > 0) {
    row.figures.execs_per_sec = static_cast<double>(*own.total.execs) / run_time_sec;
  }
  for (const InstanceStatus& instance : own.instances) {
    if (!instance.batches && !instance.stability) continue;
    row.stability = instance.stability;
    row.timeout_share = instance.timeout_share;
    row.batches = instance.batches;
    row.sanitizers = instance.sanitizers;
    row.sanitizer_warning = instance.sanitizer_warning;
  }
}

void count_turn(const store::ProjectTurn& turn, InstanceStatus& row) {
  const double seconds = static_cast<double>(turn.end_ms - turn.start_ms) / 1000;
  row.turns = row.turns.value_or(0) + 1;
  row.new_edges = row.new_edges.value_or(0) + turn.new_edges;
  row.figures.run_time_sec += seconds;
  row.fruitless_sec = turn.new_edges > 0 ? 0 : row.fruitless_sec + seconds;
  if (row.new_edges > 0U) row.figures.since_find_sec = row.fruitless_sec;
}

State harness_state(const store::ProjectHarness& harness, const InstanceStatus& row, State whole) {
  if (!harness.problem.empty()) return State::kDead;
  if (!harness.in_last_run || whole == State::kDead) return State::kStopped;
  return whole == State::kRunning && row.turns == 0U ? State::kStarting : whole;
}

// Each harness is a program of its own, so code that two of them share counts twice.
void add_up(Status& status) {
  const auto add = [](std::optional<uint64_t>& sum, const std::optional<uint64_t>& part) {
    if (part) sum = sum.value_or(0) + *part;
  };
  Figures& total = status.total;
  for (const InstanceStatus& row : status.instances) {
    add(total.execs, row.figures.execs);
    add(total.edges, row.figures.edges);
    add(total.corpus, row.figures.corpus);
    total.crashes += row.figures.crashes;
    total.hangs += row.figures.hangs;
  }
  if (total.execs && total.run_time_sec > 0) {
    total.execs_per_sec = static_cast<double>(*total.execs) / total.run_time_sec;
  }
}

}  // namespace

std::optional<BugCount> count_bugs(const std::filesystem::path& out) {
  const std::optional<triage::Findings> findings = triage::read_findings(out);
  if (!findings) return std::nullopt;
  const auto open = std::ranges::count_if(findings->bugs, &triage::Bug::still_fails);
  return BugCount{static_cast<uint64_t>(open), findings->bugs.size() - open,
                  findings->crashes + findings->saved_hangs};
}

Status read_project(const campaign::Campaign& campaign) {
  const std::filesystem::path& out = campaign.folder;
  const store::ProjectManifest manifest = store::read_project(out);
  Status status;
  for (const store::ProjectHarness& harness : manifest.harnesses) {
    status.instances.push_back({.name = printable(harness.name), .turns = 0, .new_edges = 0});
  }
  Figures& total = status.total;
  total.run_time_sec = static_cast<double>(store::read_clock(out)) / 1000;
  for (const store::ProjectTurn& turn : store::read_project_turns(out, status.instances.size())) {
    count_turn(turn, status.instances[turn.harness]);
    const double end_sec = static_cast<double>(turn.end_ms) / 1000;
    total.run_time_sec = std::max(total.run_time_sec, end_sec);
    if (turn.new_edges > 0) total.since_find_sec = total.run_time_sec - end_sec;
  }

  const bool failed = manifest.ending.empty() || manifest.ending == "no_engines";
  status.state = store::running_process(out) ? State::kRunning
                 : failed                    ? State::kDead
                                             : State::kFinished;
  if (const auto error = store::read_failure(out); error && status.state == State::kDead) {
    status.failure = printable(*error);
  }
  if (status.state == State::kDead && !manifest.ending.empty()) {
    status.failure = "no harness could be fuzzed";
  }
  for (size_t place = 0; place < manifest.harnesses.size(); ++place) {
    const store::ProjectHarness& harness = manifest.harnesses[place];
    InstanceStatus& row = status.instances[place];
    const auto own = std::ranges::find(campaign.harnesses, harness.name, &campaign::Campaign::name);
    if (own != campaign.harnesses.end()) fill_row(read_status(*own), row);
    row.state = harness_state(harness, row, status.state);
    if (!harness.problem.empty()) row.problem = printable(harness.problem);
  }
  std::ranges::sort(status.instances, {}, &InstanceStatus::name);
  add_up(status);
  status.bugs = count_bugs(out);
  return status;
}

}  // namespace adarare::status
