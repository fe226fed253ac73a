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
  std::array<double, exec::kMakerNames.size()> time = {10, 70, 20, 0, 60, 90, 20, 20};
  // How far the edges have dried up, from 0 to 1. It scales the time of the stages for a plateau.
  double drought = 0;

  double time_of(size_t maker) const {
    return time[maker] * (maker >= exec::kPursuit ? drought : 1);
  }
};

}  // namespace adarare::schedule
