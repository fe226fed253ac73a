// Thompson sampling among options that are paid for in time and now and then find something.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <tuple>

#include "libadarare/learn/sampling.h"

namespace adarare::learn {

// Finds are taken to arrive at an unknown rate for each option. Rates fall as a campaign goes on,
// so only about the latest `memory` finds count, however long they took.
template <size_t kOptions>
class YieldBandit {
 public:
  explicit YieldBandit(double memory) : memory_(memory) {}

  // The option with the best drawn rate among those for which is_allowed(option). One must be.
  template <typename IsAllowed>
  size_t pick(Random& random, IsAllowed is_allowed) const {
    // Before it has a record, an option counts as one with a single find at the common rate.
    const double prior_seconds = (total_.seconds + kLeastSeconds) / (total_.finds + kOptions);
    size_t best = 0;
    double best_rate = -1;
    for (size_t option = 0; option < kOptions; ++option) {
      if (!is_allowed(option)) continue;
      const Record& record = records_[option];
      const double rate = draw_gamma(random, 1 + record.finds) / (prior_seconds + record.seconds);
      if (rate <= best_rate) continue;
      best = option;
      best_rate = rate;
    }
    return best;
  }

  void spend(size_t option, double seconds) {
    records_[option].seconds += seconds;
    total_.seconds += seconds;
  }

  void earn(size_t option, double finds) {
    const double kept = std::max(0.0, 1 - finds / memory_);
    for (Record& record : records_) record.fade(kept);
    total_.fade(kept);
    records_[option].finds += finds;
    total_.finds += finds;
  }

  // Goes on from a bandit that had only the first few of these options.
  template <size_t kFewer>
  void adopt(const YieldBandit<kFewer>& earlier) {
    for (size_t option = 0; option < kFewer; ++option) {
      Record::fields(records_[option]) = Record::fields(earlier.records_[option]);
    }
    Record::fields(total_) = Record::fields(earlier.total_);
  }

  static auto fields(auto& self) { return std::tie(self.records_, self.total_); }

 private:
  template <size_t>
  friend class YieldBandit;

  static constexpr double kLeastSeconds = 1e-3;

  struct Record {
    double finds = 0;
    double seconds = 0;

    void fade(double kept) {
      finds *= kept;
      seconds *= kept;
    }

    static auto fields(auto& self) { return std::tie(self.finds, self.seconds); }
  };

  double memory_;
  std::array<Record, kOptions> records_{};
  Record total_;
};

}  // namespace adarare::learn
