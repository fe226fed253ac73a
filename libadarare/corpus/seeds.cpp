#include "libadarare/corpus/seeds.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "libadarare/learn/quantile.h"
#include "libadarare/mutate/mutant.h"
#include "libadarare/support/files.h"
#include "libadarare/support/hash.h"

namespace adarare::corpus {

Seeds::Seeds(size_t cache_size)
    : cache_size_(cache_size),
      cache_(static_cast<uint8_t*>(operator new(cache_size)), &operator delete) {}

SeedId Seeds::add(const char* file) {
  Seed fresh = {.file = file};
  fresh.content = hash_bytes(exec::as_text(load(fresh)));
  const SeedId id = find_content(fresh.content).value_or(seeds_.size());
  if (id == seeds_.size()) seeds_.push_back(fresh);
  by_content_.emplace(fresh.content, id);
  by_file_.emplace(file, id);
  Seed& seed = seeds_[id];
  if (seed.files++ == 0) seed.file = std::move(fresh.file);
  seed.cached_at = fresh.cached_at;
  seed.size = fresh.size;
  return id;
}

std::optional<SeedId> Seeds::hold(Bytes contents, const exec::Origin& origin) {
  if (cache_end_ + contents.size() >= cache_size_) return std::nullopt;
  seeds_.push_back(
      {.size = contents.size(), .files = 1, .origin = origin, .cached_at = cache_end_});
  std::ranges::copy(contents, cache_.get() + cache_end_);
  cache_end_ += contents.size();
  return seeds_.size() - 1;
}

void Seeds::start_turn(SeedId id, Bytes contents) {
  Seed& seed = seeds_[id];
  seed.fuzzed = true;
  if (seed.size <= contents.size()) return;
  if (find_content(seed.content) == id) by_content_.erase(seed.content);
  seed.content = hash_bytes(exec::as_text(contents));
  seed.size = contents.size();
  seed.cached_at.reset();
  by_content_.emplace(seed.content, id);
}

Bytes Seeds::read(SeedId id) {
  Seed& seed = seeds_[id];
  if (!seed.cached_at || cache_end_ - *seed.cached_at > cache_size_) return load(seed);
  return {cache_.get() + *seed.cached_at % cache_size_, seed.size};
}

Bytes Seeds::load(Seed& seed) {
  const FileDescriptor file(open(seed.file.c_str(), O_RDONLY | O_CLOEXEC));
  const size_t size = std::clamp<off_t>(lseek(file.get(), 0, SEEK_END), 0, mutate::kMaxInputSize);
  const size_t room = cache_size_ - cache_end_ % cache_size_;
  if (size > room) cache_end_ += room;
  uint8_t* start = cache_.get() + cache_end_ % cache_size_;
  seed.size = std::max<ssize_t>(0, pread(file.get(), start, size, 0));
  seed.cached_at = std::exchange(cache_end_, cache_end_ + seed.size);
  return {start, seed.size};
}

std::optional<SeedId> Seeds::find_file(std::string_view file) const {
  const auto found = by_file_.find(file);
  return found == by_file_.end() ? std::nullopt : std::optional(found->second);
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
    if (seed.files > 0 && seed.rarity_samples > 0) rarities.push_back(seed.rarity);
  }
  high_rarity_ = learn::quantile(std::move(rarities), 0.9);
}

void Seeds::restore(const Sections& sections) {
  std::vector<Seed> saved;
  sections.get(kSection, saved);
  seeds_ = std::move(saved);
  for (SeedId id = 0; id < seeds_.size(); ++id) by_content_.emplace(seeds_[id].content, id);
}

}  // namespace adarare::corpus
