// What the library knows of each entry of the fuzzer's queue.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "libadarare/exec/trace.h"

namespace adarare::coverage {

using SeedId = uint32_t;

struct Seed {
  uint64_t content = 0;  // a hash: names change when a campaign is resumed
  uint64_t size = 0;
  double rarity = 0;  // the mean over itself and its sampled mutants
  uint64_t rarity_samples = 0;
  bool fuzzed = false;

  void add_rarity(double sample) {
    rarity += (sample - rarity) / static_cast<double>(++rarity_samples);
  }

  bool operator==(const Seed&) const = default;
};

// Ids count from 0 in the order of arrival. Looking a seed up does not allocate.
class Seeds {
 public:
  SeedId add(std::string_view name, const Seed& seed);

  std::optional<SeedId> find_name(std::string_view name) const;
  // By the contents that it was added with.
  std::optional<SeedId> find_content(uint64_t content) const;

  Seed& operator[](SeedId id) { return seeds_[id]; }
  const Seed& operator[](SeedId id) const { return seeds_[id]; }
  size_t size() const { return seeds_.size(); }

  // The seed's rarity over the 90th percentile as of the last refresh; 0 if either is unknown.
  double relative_rarity(SeedId id) const;
  void refresh_percentile();

 private:
  struct NameHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::vector<Seed> seeds_;
  std::unordered_map<std::string, SeedId, NameHash, std::equal_to<>> by_name_;
  std::unordered_map<uint64_t, SeedId> by_content_;
  double high_rarity_ = 0;
};

}  // namespace adarare::coverage
