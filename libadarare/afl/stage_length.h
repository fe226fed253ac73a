// How many inputs our own havoc stage makes of a seed, before the knobs.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <utility>

namespace adarare::afl {

// Beside a stock afl-fuzz's own stages, ours is as long as they usually are together. The arms
// reach only our stage, and with a small share of the executions they would hardly matter.
class StageLength {
 public:
  // `host_executions` is the running total of those that were not our mutants.
  void start_turn(uint64_t host_executions) {
    // One long deterministic stage should not stretch the turns that follow it.
    constexpr uint64_t kLongestCounted = 8192;
    const uint64_t last_turn = host_executions - std::exchange(counted_, host_executions);
    host_turn_ += 0.2 * (static_cast<double>(std::min(last_turn, kLongestCounted)) - host_turn_);
  }

  // A slow target gets fewer, so that the queue still turns over.
  double inputs(std::chrono::duration<double> execution_time) const {
    constexpr double kUsual = 256;
    constexpr double kLeast = 16;
    constexpr std::chrono::duration<double> kLongestTurn{1};
    const bool slow = execution_time * kUsual > kLongestTurn;
    return std::max({host_turn_, kLeast, slow ? kLongestTurn / execution_time : kUsual});
  }

 private:
  uint64_t counted_ = 0;
  double host_turn_ = 0;
};

}  // namespace adarare::afl
