// What each arm promises for the next window: an upper confidence bound, less if the arm has lately
// been slow or idle.
#pragma once

#include <array>

#include "libadarare/control/parameters.h"
#include "libadarare/control/state.h"

namespace adarare::control {

// A campaign has stalled after this many windows in a row without new bits.
constexpr uint64_t kStallWindows = 24;

struct Scores {
  std::array<double, kArms> mean{};
  std::array<double, kArms> width{};
  std::array<double, kArms> score{};  // 0 for A6 when it is switched off
};

Scores score_arms(const State& state, const Parameters& parameters);

}  // namespace adarare::control
