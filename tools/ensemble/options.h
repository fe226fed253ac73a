// What the user may ask of an ensemble.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/ensemble/dispatch/coverage_tracker.h"
#include "tools/ensemble/scheduling/scheduler.h"
#include "tools/ensemble/share/options.h"
#include "tools/harness/harness.h"

namespace adarare::ensemble {

struct Options {
  std::vector<std::string> command_line;  // For the record.
  harness::Request harness;

  std::optional<int> workers;
  std::optional<int> max_instances;
  double turn_seconds = 120;
  std::optional<double> duration_seconds;
  std::optional<double> idle_seconds;

  std::vector<std::string> engines;  // Empty for all that can run.
  std::string scheduler;             // Empty for the default.
  std::string ablation;
  std::optional<double> ridge;
  std::string reward = "coverage_interval";
  std::optional<uint64_t> seed;

  share::Options share;
};

// Throws Error for a value that is out of range or a name that is unknown. Touches no file.
void check_options(const Options& options);

dispatch::RewardRule reward_rule(const Options& options);
// `engines` are all those of the campaign, in its order. The default scheduler depends on them.
scheduling::Options scheduler_options(const Options& options,
                                      const std::vector<std::string>& engines = {});

inline int64_t milliseconds_in(double seconds) { return std::llround(seconds * 1000); }

}  // namespace adarare::ensemble
