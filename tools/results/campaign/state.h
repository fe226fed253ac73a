// Whether an afl-fuzz is running and, if not, how it ended.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "tools/results/campaign/campaign.h"

namespace adarare::campaign {

enum class State : uint8_t {
  kStarting,  // Running its seeds.
  kRunning,
  kFinished,  // Exited by itself, or on Ctrl-C or SIGTERM.
  kDead,      // Killed, or stopped by a fatal error.
  kStopped,   // One of those two, but the folder does not say which.
  kLate,      // A node that has missed its heartbeats.
  kGone,      // A node that has left, or has been silent for long.
};

constexpr std::string_view state_name(State state) {
  constexpr std::array<std::string_view, 7> kNames = {"starting", "running", "finished", "dead",
                                                      "stopped",  "late",    "gone"};
  return kNames[static_cast<size_t>(state)];
}

constexpr bool is_alive(State state) {
  return state == State::kStarting || state == State::kRunning;
}

State instance_state(const Instance& instance);

}  // namespace adarare::campaign
