#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "libadarare/search/experiment.h"

namespace adarare::search {

// The experiments that are still to be made on one seed. It never allocates: when it is full, what
// is added is lost.
class Agenda {
 public:
  Agenda() {
    leads_.reserve(kRoom);
    long_shots_.reserve(kRoom);
  }

  // The latest lead comes first, so that one is followed to its end.
  void add_lead(const Experiment& experiment) {
    if (leads_.size() < kRoom) leads_.push_back(experiment);
  }

  // These come after every lead, in order.
  void add_long_shot(const Experiment& experiment) {
    if (long_shots_.size() < kRoom) long_shots_.push_back(experiment);
  }

  std::optional<Experiment> take() {
    if (leads_.empty()) {
      return taken_ < long_shots_.size() ? std::optional(long_shots_[taken_++]) : std::nullopt;
    }
    const Experiment latest = leads_.back();
    leads_.pop_back();
    return latest;
  }

  void clear() {
    leads_.clear();
    long_shots_.clear();
    taken_ = 0;
  }

 private:
  static constexpr size_t kRoom = 4096;

  std::vector<Experiment> leads_;
  std::vector<Experiment> long_shots_;
  size_t taken_ = 0;
};

}  // namespace adarare::search
