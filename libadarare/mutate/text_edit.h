// What the operators on text units share.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <initializer_list>
#include <string_view>

#include "libadarare/mutate/operators.h"
#include "libadarare/mutate/text_units.h"

namespace adarare::mutate {

inline Text bytes_in(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

// Where to take a unit from: the donor more often, since it has what this input lacks.
inline Text pick_source(const Workbench& bench) {
  return !bench.donor.empty() && bench.random.chance(0.7) ? bench.donor : bench.mutant.bytes();
}

// Puts `parts`, which may lie in the mutant, in the place of `old`. Declines if that would change
// nothing, leave nothing or not fit.
inline bool rewrite(Mutant& mutant, Unit old, std::initializer_list<Text> parts) {
  std::array<uint8_t, 3 * kMaxUnitSize> joined;
  size_t size = 0;
  for (const Text part : parts) {
    if (part.size() > joined.size() - size) return false;
    std::copy(part.begin(), part.end(), joined.begin() + size);
    size += part.size();
  }
  if (size > old.size() + mutant.room() || size + mutant.size() == old.size()) return false;
  if (size == old.size() && std::memcmp(mutant.at(old.start), joined.data(), size) == 0)
    return false;
  std::memcpy(mutant.replace(old.start, old.size(), size), joined.data(), size);
  return true;
}

}  // namespace adarare::mutate
