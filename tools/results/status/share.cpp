#include <algorithm>
#include <map>

#include "libadarare/support/display.h"
#include "tools/ensemble/share/view.h"
#include "tools/results/status/status.h"

namespace adarare::status {
namespace {

using campaign::State;

// Heartbeats come twice a period. The margin is for a busy disk, and clocks that differ a little.
State node_state(const share::Heartbeat& run, int64_t silent_ms) {
  constexpr int64_t kMarginMs = 5000;
  constexpr int64_t kPeriodsUntilLate = 2;
  constexpr int64_t kPeriodsUntilGone = 10;
  if (!run.ending.empty() || silent_ms > kPeriodsUntilGone * run.period_ms + kMarginMs) {
    return State::kGone;
  }
  return silent_ms > kPeriodsUntilLate * run.period_ms + kMarginMs ? State::kLate : State::kRunning;
}

void add_counts(const share::Counts& counts, Figures& figures) {
  figures.corpus = figures.corpus.value_or(0) + counts[static_cast<size_t>(store::Kind::kCorpus)];
  figures.crashes += counts[static_cast<size_t>(store::Kind::kCrash)];
  figures.hangs += counts[static_cast<size_t>(store::Kind::kHang)];
}

void add_work(const share::HarnessRecord& record, InstanceStatus& row) {
  row.turns = row.turns.value_or(0) + record.turns;
  row.figures.execs = row.figures.execs.value_or(0) + record.executions;
}

void set_speed(Figures& figures) {
  if (figures.execs > 0U && figures.run_time_sec > 0) {
    figures.execs_per_sec = static_cast<double>(figures.execs.value_or(0)) / figures.run_time_sec;
  }
}

// A node's runs add up, and the latest gives its state.
std::vector<InstanceStatus> node_rows(const campaign::Campaign& campaign, int64_t now_unix_ms) {
  std::map<std::string, InstanceStatus> nodes;
  for (const share::Heartbeat& run : campaign.share->runs()) {
    InstanceStatus& row = nodes[run.node];
    const int64_t silent_ms = now_unix_ms - run.unix_ms;
    row.state = node_state(run, silent_ms);
    row.silent_sec = row.state == State::kRunning || !run.ending.empty() ? 0 : silent_ms / 1e3;
    row.host = printable(run.host);
    row.ending = run.ending.empty() ? std::nullopt : std::optional(printable(run.ending));
    row.figures.run_time_sec += run.run_ms / 1e3;
    uint64_t edges = 0;
    for (const share::HarnessRecord& record : run.harnesses) {
      if (!campaign.name.empty() && record.name != campaign.name) continue;
      add_work(record, row);
      row.new_edges = row.new_edges.value_or(0) + record.new_edges;
      edges += record.edges;
    }
    if (edges > 0) row.figures.edges = edges;
  }
  // A copy that is under way may have a node's packs and no heartbeat yet.
  for (const campaign::Campaign& part : parts_of(campaign)) {
    for (const auto& [node, counts] : campaign.share->harnesses().at(shared_name(part)).finds) {
      InstanceStatus& row = nodes[node];
      row.state = row.state.value_or(State::kGone);
      add_counts(counts, row.figures);
    }
  }
  std::vector<InstanceStatus> rows;
  for (auto& [name, row] : nodes) {
    row.name = name;
    set_speed(row.figures);
    rows.push_back(std::move(row));
  }
  return rows;
}

std::vector<InstanceStatus> harness_rows(const campaign::Campaign& campaign, int64_t end_unix_ms) {
  const share::View& view = *campaign.share;
  std::map<std::string, InstanceStatus> worked;
  for (const share::Heartbeat& run : view.runs()) {
    for (const share::HarnessRecord& record : run.harnesses) {
      add_work(record, worked[record.name]);
      worked[record.name].figures.run_time_sec += record.fuzzing_ms / 1e3;
    }
  }
  std::vector<InstanceStatus> rows;
  for (const campaign::Campaign& part : parts_of(campaign)) {
    const std::string& name = shared_name(part);
    InstanceStatus& row = rows.emplace_back(worked[name]);
    row.name = name;
    add_counts(view.harnesses().at(name).inputs, row.figures);
    set_speed(row.figures);
    int64_t last_find_ms = 0;
    for (const auto& [edge, date] : view.edges_of(name))
      last_find_ms = std::max(last_find_ms, date);
    if (last_find_ms == 0) continue;
    row.figures.edges = view.edges_of(name).size();
    row.figures.since_find_sec = std::max<int64_t>(end_unix_ms - last_find_ms, 0) / 1e3;
  }
  return rows;
}

// The time in which any node ran.
double campaign_seconds(const std::vector<share::Heartbeat>& runs) {
  int64_t total_ms = 0;
  int64_t end_ms = 0;
  for (const share::Heartbeat& run : runs) {
    total_ms += std::max<int64_t>(run.unix_ms - std::max(run.start_unix_ms(), end_ms), 0);
    end_ms = std::max(end_ms, run.unix_ms);
  }
  return total_ms / 1e3;
}

State share_state(const std::vector<InstanceStatus>& nodes) {
  const auto is_here = [](const InstanceStatus& node) { return node.state != State::kGone; };
  const auto has_left = [](const InstanceStatus& node) { return node.ending.has_value(); };
  if (nodes.empty()) return State::kStarting;
  if (std::ranges::any_of(nodes, is_here)) return State::kRunning;
  return std::ranges::all_of(nodes, has_left) ? State::kFinished : State::kStopped;
}

}  // namespace

Status read_share(const campaign::Campaign& campaign, int64_t now_unix_ms) {
  const std::vector<share::Heartbeat>& runs = campaign.share->runs();
  int64_t end_unix_ms = 0;
  for (const share::Heartbeat& run : runs) end_unix_ms = std::max(end_unix_ms, run.unix_ms);
  Status status{.total = {.run_time_sec = campaign_seconds(runs), .corpus = 0},
                .instances = node_rows(campaign, now_unix_ms),
                .is_share = true,
                .harnesses = harness_rows(campaign, end_unix_ms),
                .bugs = count_bugs(campaign.folder)};
  status.state = share_state(status.instances);

  Figures& total = status.total;
  for (const InstanceStatus& harness : status.harnesses) {
    const Figures& own = harness.figures;
    total.execs = total.execs.value_or(0) + own.execs.value_or(0);
    total.corpus = total.corpus.value_or(0) + own.corpus.value_or(0);
    total.crashes += own.crashes;
    total.hangs += own.hangs;
    if (!own.edges || !own.since_find_sec) continue;
    total.edges = total.edges.value_or(0) + *own.edges;
    total.since_find_sec =
        std::min(*own.since_find_sec, total.since_find_sec.value_or(*own.since_find_sec));
  }
  set_speed(total);
  if (campaign.kind != campaign::Kind::kProject) status.harnesses.clear();
  return status;
}

}  // namespace adarare::status
