// What the engine knows of the campaign lies in two tables: this one, with a row for each seed, and
// the one in edges.h, with a row for each map entry. They hold what several parts need. A part that
// needs more keeps its own columns under the same ids, and saves them itself: see component.h.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "libadarare/exec/execution.h"
#include "libadarare/support/archive.h"

namespace adarare::corpus {

using exec::Bytes;
using exec::SeedId;

struct Seed {
  uint64_t content = 0;  // a hash: names change when a campaign is resumed
  uint64_t size = 0;
  double rarity = 0;  // the mean over itself and its sampled mutants
  uint64_t rarity_samples = 0;
  bool fuzzed = false;    // afl-fuzz has given it a turn
  bool disabled = false;  // by afl-fuzz, as a crash, a hang or a duplicate

  // The rest holds for one run of afl-fuzz.
  std::string file;
  uint32_t files = 0;   // how many in the queue hold it. 0 for one that only a checkpoint knows
  exec::Origin origin;  // of the run that found it
  std::optional<uint64_t> cached_at;
  std::optional<double> seconds;  // of its quickest run

  bool is_usable() const { return files > 0 && !disabled; }

  void add_rarity(double sample) {
    rarity += (sample - rarity) / static_cast<double>(++rarity_samples);
  }

  static auto fields(auto& self) {
    return std::tie(self.content, self.size, self.rarity, self.rarity_samples, self.fuzzed,
                    self.disabled);
  }
};

// Seeds are keyed by content, so an id outlasts a resume, which renames the files. Only adding and
// trimming a seed allocate.
class Seeds {
 public:
  static constexpr SectionId kSection = {"seeds", 1};
  // Enough for the working set of a queue of thousands, and small beside afl-fuzz's own cache.
  static constexpr size_t kCacheSize = 32 << 20;

  // The cache must hold the largest input.
  explicit Seeds(size_t cache_size = kCacheSize);

  // A file of the queue. Like afl-fuzz, it reads only the first mutate::kMaxInputSize bytes.
  SeedId add(const char* file);
  // For a table whose seeds have no files, and so can never leave the cache. Nothing if it is full.
  std::optional<SeedId> hold(Bytes contents, const exec::Origin& origin);
  // afl-fuzz trims a seed in place before its first turn.
  void start_turn(SeedId id, Bytes contents);

  // Valid until another seed is read or added. Empty if the file cannot be read.
  Bytes read(SeedId id);

  std::optional<SeedId> find_file(std::string_view file) const;
  std::optional<SeedId> find_content(uint64_t content) const;

  Seed& operator[](SeedId id) { return seeds_[id]; }
  const Seed& operator[](SeedId id) const { return seeds_[id]; }
  size_t size() const { return seeds_.size(); }
  size_t files() const { return by_file_.size(); }

  // The seed's rarity over the 90th percentile as of the last refresh; 0 if either is unknown.
  double relative_rarity(SeedId id) const;
  void refresh_percentile();

  void save(Sections& sections) const { sections.put(kSection, seeds_); }
  // Before any seed is added.
  void restore(const Sections& sections);

 private:
  struct NameHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  Bytes load(Seed& seed);

  std::vector<Seed> seeds_;
  std::unordered_map<std::string, SeedId, NameHash, std::equal_to<>> by_file_;
  std::unordered_map<uint64_t, SeedId> by_content_;
  double high_rarity_ = 0;

  // A ring, in which a new seed overwrites those that were loaded longest ago. Positions count all
  // bytes that ever passed through it. Its pages take no memory until they are used.
  size_t cache_size_;
  std::unique_ptr<uint8_t, void (*)(void*)> cache_;
  uint64_t cache_end_ = 0;
};

}  // namespace adarare::corpus
