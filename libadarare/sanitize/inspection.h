// Spends a share of a fuzzer's time on running its inputs on the sanitized builds.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "libadarare/sanitize/candidates.h"
#include "libadarare/sanitize/checker.h"
#include "libadarare/sanitize/tally.h"

namespace adarare::sanitize {

// Each build has its own candidates and its own part of the time, so a shallow bug that only one of
// them reports costs the others nothing.
class Inspection {
 public:
  struct Listener {
    std::function<void(const Fault&, std::string_view input)> on_find;
    // The build cannot be run, and is given up.
    std::function<void(const std::string& build, std::string_view cause)> on_loss;
  };

  // `share` is of all time, between 0 and 1. The tally is kept up to date, and must outlive it.
  Inspection(double share, Tally& tally, Listener listener, exec::Time now);

  void add_build(std::unique_ptr<Checker> checker, exec::SizeRange sizes);
  std::vector<std::string> builds() const;

  void add_entry(const std::filesystem::path& file);
  // Neither allocates.
  void offer(exec::Bytes bytes, const exec::Execution& run) {
    for (Lane& lane : lanes_) lane.candidates.offer(bytes, run);
  }
  void offer_extreme(exec::Bytes bytes) {
    for (Lane& lane : lanes_) lane.candidates.offer_extreme(bytes);
  }

  // Uses the time that has been earned up to `now`, and returns how long that took.
  exec::Duration work(exec::Time now);
  // Checks entries of the queue for at most about so long. Returns how many are left.
  size_t finish(exec::Duration longest);

 private:
  struct Lane {
    std::unique_ptr<Checker> checker;
    Candidates candidates;
    double weight = 1;
    double weighted_seconds = 0;
    double usual_seconds = 0;  // of a check that passes
    double passes = 0;         // that it is the mean of
  };

  Lane* next_lane();
  void check(Lane& lane, const Candidates::Candidate& candidate);

  double share_;
  Tally& tally_;
  Listener listener_;
  std::vector<Lane> lanes_;
  exec::Time paid_until_;
  std::chrono::duration<double> credit_;
};

}  // namespace adarare::sanitize
