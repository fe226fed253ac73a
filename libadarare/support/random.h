#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace adarare {

// SplitMix64: fast enough for the per-execution path, and the same sequence on every platform,
// which the standard library's distributions do not promise.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  // Uniform in [0, limit); 0 when the limit is 0.
  uint64_t below(uint64_t limit) {
    return static_cast<uint64_t>((static_cast<__uint128_t>(next()) * limit) >> 64);
  }

  // Uniform in [0, 1).
  double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  bool chance(double probability) { return uniform() < probability; }

  // One of the two integers around a value that is not negative, such that the mean is the value.
  uint64_t round(double value) { return static_cast<uint64_t>(value + uniform()); }

  // Reservoir sampling: where the `nth` item, from 1, goes in a uniform sample of `size`, if at
  // all.
  std::optional<size_t> place_in_sample(size_t nth, size_t size) {
    const size_t place = nth <= size ? nth - 1 : below(nth);
    return place < size ? std::optional(place) : std::nullopt;
  }

 private:
  uint64_t state_;
};

}  // namespace adarare
