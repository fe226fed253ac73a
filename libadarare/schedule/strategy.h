// What an arm tells the search to do for one window.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "libadarare/exec/execution.h"

namespace adarare::schedule {

// How havoc's seeds are picked: see Frontier::pick().
enum class SeedChoice : uint8_t { kFrontier, kFast, kRecent, kNeglected };
inline constexpr std::array<std::string_view, 4> kSeedChoiceNames = {"frontier", "fast", "recent",
                                                                     "neglected"};

// Which groups of operators the tuner may choose among. kRandom sets aside what it has learnt,
// and so finds out when that no longer holds.
enum class Operators : uint8_t { kAny, kBytes, kStructure, kRandom };
inline constexpr std::array<std::string_view, 4> kOperatorsNames = {"any", "bytes", "structure",
                                                                    "random"};

// The defaults are what the search does when no controller steers it.
struct Strategy {
  SeedChoice seeds = SeedChoice::kFrontier;
  Operators operators = Operators::kAny;
  // In proportion, by exec::Maker. Calibration has a rule of its own.
  std::array<double, exec::kMakerNames.size()> time = {10, 70, 20};
  // What a full drought adds to that. The solver has a part because on a large program its seeds
  // come faster than it gets through them, and those that wait open much after havoc has stalled.
  std::array<double, exec::kMakerNames.size()> time_when_dry = {0, 0, 100, 0, 60, 90, 20, 20};
  // How far the edges have dried up, from 0 to 1.
  double drought = 0;

  double time_of(size_t maker) const { return time[maker] + drought * time_when_dry[maker]; }
};

}  // namespace adarare::schedule
