#include "tools/ensemble/options.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "tools/ensemble/share/pack.h"

namespace adarare::ensemble {
namespace {

constexpr double kShortestSeconds = 0.01;
constexpr double kLongestSeconds = 1e9;
constexpr double kMostWorkers = 1024;
constexpr double kMostInstances = 1e5;

void check_range(std::string_view option, std::optional<double> value, double least, double most,
                 std::string_view unit) {
  if (!value || (*value >= least && *value <= most)) return;
  throw Error("{} is {}; give from {} to {} {}", option, *value, least, most, unit);
}

void check_sharing(const Options& options) {
  const share::Options& share = options.share;
  if (!share.is_wanted()) return;
  check_range("--exchange", share.period_seconds, 0.2, 86'400, "seconds");
  if (!share.node.empty() && !share::is_node_name(share.node)) {
    throw Error("--node is '{}'; give up to 64 letters, digits, '.', '_' or '-'",
                printable(share.node));
  }
  // By their spelling alone, because the folder may hang.
  const auto spelt = [](const std::filesystem::path& path) {
    return (absolute(path) / "").lexically_normal().native();
  };
  const std::string shared = spelt(share.folder);
  const std::string own = spelt(options.harness.out);
  if (shared.starts_with(own) || own.starts_with(shared)) {
    throw Error("-o and --share must be folders apart. Give -o one on this machine's own disk.");
  }
}

}  // namespace

dispatch::RewardRule reward_rule(const Options& options) {
  const auto& names = dispatch::kRewardNames;
  const auto* found = std::find(names.begin(), names.end(), options.reward);
  if (found != names.end()) return static_cast<dispatch::RewardRule>(found - names.begin());
  throw Error("there is no reward '{}'; choose one of {}", options.reward, fmt::join(names, ", "));
}

scheduling::Options scheduler_options(const Options& options,
                                      const std::vector<std::string>& engines) {
  // Whoever names engines wants each of them to have its chance.
  const bool has_leader = options.engines.empty() && !engines.empty() && engines[0] == "adarare" &&
                          options.ablation.empty() && !options.ridge;
  const std::string usual = has_leader ? "lead" : "carol";
  return {.name = options.scheduler.empty() ? usual : options.scheduler,
          .turn_ms = milliseconds_in(options.turn_seconds),
          .ablation = options.ablation,
          .ridge = options.ridge};
}

void check_options(const Options& options) {
  if (options.harness.out.empty()) throw Error("-o is empty; give the folder for the results");
  check_range("-j", options.workers, 1, kMostWorkers, "workers");
  check_range("--max-instances", options.max_instances, 1, kMostInstances, "instances");
  check_range("--turn", options.turn_seconds, kShortestSeconds, kLongestSeconds, "seconds");
  check_range("-V", options.duration_seconds, kShortestSeconds, kLongestSeconds, "seconds");
  check_range("--stop-after-idle", options.idle_seconds, kShortestSeconds, kLongestSeconds,
              "seconds");
  check_range("-t", options.harness.timeout_ms, 5, 3'600'000, "milliseconds");
  check_range("-m", options.harness.memory_mb, 0, 1e9, "MiB");
  check_sharing(options);
  reward_rule(options);
  const scheduling::Scheduler trial(scheduler_options(options));
}

}  // namespace adarare::ensemble
