// Splits time among afl-fuzz and our stages, as the strategy of the arm in force says.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "libadarare/corpus/component.h"
#include "libadarare/learn/yield.h"
#include "libadarare/schedule/strategy.h"

namespace adarare::engine {

// By exec::Maker. The entry for afl-fuzz is unused.
using Weights = decltype(schedule::Strategy::time);

// afl-fuzz gives us one turn for each seed that it picks, and the length of our turn makes up for
// the time that its own stages took.
class TurnLength {
 public:
  // With `share_of_executions`, between 0 and 1, that is what we get whatever the strategy.
  explicit TurnLength(std::optional<double> share_of_executions);

  // For an aim, which afl-fuzz's stages know nothing of: our first turn takes several seconds.
  void lengthen_head_start() { afl_lead_ *= 30; }

  void set_batched(bool is_batched) { is_batched_ = is_batched; }
  bool is_batched() const { return is_batched_; }
  // A stage for a plateau takes time from afl-fuzz only as far as it has a use for it.
  void set_demands(const Weights& demands) { demands_ = demands; }

  // How many inputs the turn should need. With `is_only_stage` there is nothing to make up for.
  uint32_t start(const schedule::Strategy& strategy, double usual_seconds, bool is_only_stage);
  // Of every execution.
  void spend(exec::Maker maker, double seconds, const schedule::Strategy& strategy);
  // The most that a burst may have without passing a share of the executions. Infinite without one.
  double inputs_owed(const schedule::Strategy& strategy) const;
  // The turn may end before it has had all its inputs.
  bool is_over() const;
  // Whether afl-fuzz, since our turn, has had all of its share of one window. On a slow target its
  // havoc could otherwise fill several windows, whose arms would be judged by what they never did.
  bool afl_is_overdue(const schedule::Strategy& strategy, double window_seconds) const;

 private:
  double own_for_each_of_afl(const schedule::Strategy& strategy) const;

  std::optional<double> share_of_executions_;
  double afl_lead_;  // its seconds, or executions, that we have yet to make up for
  Weights demands_{};
  bool is_batched_ = false;
  bool is_only_stage_ = false;
  uint32_t executions_ = 0;  // in this turn
  double seconds_ = 0;
  uint64_t afl_executions_ = 0;  // since this turn began
  double afl_seconds_ = 0;
};

// Within our turn, each burst goes to the stage that is furthest behind its share.
class StageShares final : public corpus::Component {
 public:
  // `demands` are the stages' own, and 0 for one that is absent. Havoc runs if no other may.
  exec::Maker pick(const schedule::Strategy& strategy, const Weights& demands, Random& random);
  void spend(exec::Maker maker, double seconds);
  void earn(exec::Maker maker, double worth) { yields_.earn(maker, worth); }

  void save(Sections& sections) const override;
  bool restore(const Sections& sections) override;

 private:
  static constexpr double kFindsRemembered = 64;

  Weights shares_{};   // for this burst; they sum to 1
  Weights credits_{};  // seconds owed to each; they sum to 0
  learn::YieldBandit<std::tuple_size_v<Weights>> yields_{kFindsRemembered};
};

}  // namespace adarare::engine
