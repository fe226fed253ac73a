// Where a seed differs from the one that it was made of. The code that it was the first to reach
// is likely to read the bytes there, and those that follow.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <tuple>

#include "libadarare/support/random.h"

namespace adarare::stages {

struct Range {
  size_t offset = 0;
  size_t length = 0;
};

class Focus {
 public:
  Focus() = default;

  Focus(std::span<const uint8_t> seed, std::span<const uint8_t> parent, Random& random) {
    if (seed.size() != parent.size()) {
      // Whatever lies between the first change and the last has moved, so only these can be told.
      const size_t first = std::ranges::mismatch(seed, parent).in1 - seed.begin();
      const size_t last =
          seed.rend() -
          std::mismatch(seed.rbegin(), seed.rend(), parent.rbegin(), parent.rend()).first;
      add(first, random);
      if (last > first + kSpotWidth) add(last - 1, random);
      return;
    }
    for (size_t at = 0; at < seed.size(); ++at) {
      if (seed[at] == parent[at]) continue;
      add(at, random);
      at += kSpotWidth;
    }
  }

  bool empty() const { return seen_ == 0; }

  // Up to `length` bytes around one of the spots, within an input of `size` bytes. Not for an empty
  // focus.
  Range pick(Random& random, size_t length, size_t size) const {
    const size_t spot = spots_.at(random.below(std::min<size_t>(seen_, spots_.size())));
    length = std::min(length, size);
    return {std::min(spot - std::min(spot, length / 4), size - length), length};
  }

  static auto fields(auto& self) { return std::tie(self.spots_, self.seen_); }

 private:
  static constexpr size_t kSpotWidth = 8;

  void add(size_t spot, Random& random) {
    if (const auto place = random.place_in_sample(++seen_, spots_.size())) spots_.at(*place) = spot;
  }

  std::array<uint32_t, 4> spots_{};  // an even sample
  uint32_t seen_ = 0;
};

}  // namespace adarare::stages
