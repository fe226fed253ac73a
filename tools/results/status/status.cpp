#include "tools/results/status/status.h"

#include <algorithm>
#include <map>

#include "libadarare/support/dates.h"
#include "libadarare/support/display.h"
#include "tools/results/campaign/saved_inputs.h"

namespace adarare::status {
namespace {

using campaign::State;

template <typename Number, typename Combine>
void combine_into(std::optional<Number>& total, const std::optional<Number>& part,
                  Combine combine) {
  if (part) total = total ? combine(*total, *part) : *part;
}

// The campaign runs while any instance does, and has finished only if all have.
State overall_state(const std::vector<InstanceStatus>& instances) {
  for (const State state : {State::kRunning, State::kStarting, State::kDead, State::kStopped}) {
    const auto has_it = [&](const InstanceStatus& instance) { return instance.state == state; };
    if (std::any_of(instances.begin(), instances.end(), has_it)) return state;
  }
  return State::kFinished;
}

Status read_afl_campaign(const campaign::Campaign& campaign, int64_t now_unix_ms) {
  Status status;
  for (const campaign::Instance& instance : campaign.instances) {
    status.instances.push_back(read_afl_instance(instance, now_unix_ms));
  }
  status.state = overall_state(status.instances);

  const auto larger = [](auto left, auto right) { return std::max(left, right); };
  const auto smaller = [](auto left, auto right) { return std::min(left, right); };
  Figures& total = status.total;
  for (const InstanceStatus& instance : status.instances) {
    const Figures& part = instance.figures;
    total.run_time_sec = std::max(total.run_time_sec, part.run_time_sec);
    combine_into(total.execs, part.execs, std::plus());
    // Instances share their finds, so a sum would count them many times.
    combine_into(total.edges, part.edges, larger);
    combine_into(total.corpus, part.corpus, larger);
    if (is_alive(status.state) && instance.state != State::kRunning) continue;
    combine_into(total.execs_per_sec, part.execs_per_sec, std::plus());
    combine_into(total.since_find_sec, part.since_find_sec, smaller);
  }
  return status;
}

// Counts the files, because afl-fuzz's own figures lag, and lose some in a kill.
void count_saved(const std::vector<campaign::SavedInput>& inputs, uint64_t Figures::*figure,
                 Status& status) {
  std::map<std::string, uint64_t> counts;
  for (const campaign::SavedInput& input : inputs) ++counts[printable(input.instance)];
  for (InstanceStatus& instance : status.instances)
    instance.figures.*figure = counts[instance.name];
  status.total.*figure = inputs.size();
}

// A fuzzer that stops for lack of room frees a little as it exits.
bool has_no_room(const std::filesystem::path& folder) {
  constexpr uintmax_t kLeastRoom = 1 << 20;
  std::error_code unknown;
  const std::filesystem::space_info disk = std::filesystem::space(folder, unknown);
  return !unknown && disk.capacity > 0 && disk.available < kLeastRoom;
}

}  // namespace

Status read_status(const campaign::Campaign& campaign) {
  const int64_t now_unix_ms = unix_ms_now();
  const bool is_project = campaign.kind == campaign::Kind::kProject;
  Status status = campaign.share ? read_share(campaign, now_unix_ms)
                  : is_project   ? read_project(campaign)
                  : campaign.kind == campaign::Kind::kEnsemble
                      ? read_ensemble(campaign, now_unix_ms)
                      : read_afl_campaign(campaign, now_unix_ms);
  status.kind = campaign.kind;
  status.folder = printable(campaign.folder.native());
  status.disk_is_full = has_no_room(campaign.folder);
  if (!is_project && !campaign.share) {
    count_saved(campaign::saved_crashes(campaign), &Figures::crashes, status);
    count_saved(campaign::saved_hangs(campaign), &Figures::hangs, status);
  }
  status.warnings = find_warnings(status);
  return status;
}

}  // namespace adarare::status
