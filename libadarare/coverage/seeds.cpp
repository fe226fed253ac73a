#include "libadarare/coverage/seeds.h"

#include "libadarare/learn/quantile.h"

namespace adarare::coverage {

SeedId Seeds::add(std::string_view name, const Seed& seed) {
  const auto id = static_cast<SeedId>(seeds_.size());
  seeds_.push_back(seed);
  by_name_[std::string(name)] = id;
  by_content_.emplace(seed.content, id);
  return id;
}

std::optional<SeedId> Seeds::find_name(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<SeedId> Seeds::find_content(uint64_t content) const {
  const auto found = by_content_.find(content);
  return found == by_content_.end() ? std::nullopt : std::optional(found->second);
}

double Seeds::relative_rarity(SeedId id) const {
  return high_rarity_ > 0 ? seeds_[id].rarity / high_rarity_ : 0;
}

void Seeds::refresh_percentile() {
  std::vector<double> rarities;
  rarities.reserve(seeds_.size());
  for (const Seed& seed : seeds_) {
    if (seed.rarity_samples > 0) rarities.push_back(seed.rarity);
  }
  high_rarity_ = learn::quantile(std::move(rarities), 0.9);
}

}  // namespace adarare::coverage
