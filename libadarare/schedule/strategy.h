// What an arm tells the search to do for one window.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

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
  // In proportion, by exec::Maker: afl, havoc and the solver.
  std::array<double, 3> time = {10, 70, 20};
};

}  // namespace adarare::schedule
