#include "libadarare/sanitize/candidates.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/hash.h"

namespace adarare::sanitize {
namespace {

constexpr size_t kRingInputs = 512;
constexpr size_t kEdgeSets = 1 << 20;
constexpr size_t kLongestHead = 16;

// The sources, of which those for novel mutants come one for each of these greatest sizes.
constexpr std::array<size_t, 4> kSizeClasses = {32, 512, 8 << 10, exec::kLargestInput};
enum : size_t {
  kEntries,
  kFirstNovel,
  kOthers = kFirstNovel + kSizeClasses.size(),
  kCuts,
  kExtremes
};

exec::InputRing ring_for(size_t largest_input) {
  return {kRingInputs, std::min(kRingInputs * largest_input, 2 * exec::kLargestInput)};
}

// A lineage is a seed's mutants. Two more stand for the entries, and for all that crash anyway.
enum : uint32_t {
  kSeedLineages = 1 << 16,
  kEntryLineage = kSeedLineages,
  kCrashLineage,
  kLineages
};

}  // namespace

Candidates::Candidates(exec::SizeRange sizes, uint64_t seed)
    : sizes_(sizes), checked_(kEdgeSets), back_offs_(kLineages), random_(seed) {
  sources_.push_back({ring_for(0), /*weight=*/12});
  for (const size_t largest : kSizeClasses) sources_.push_back({ring_for(largest), /*weight=*/2});
  sources_.push_back({ring_for(exec::kLargestInput), /*weight=*/1});
  sources_.push_back({ring_for(kLongestHead), /*weight=*/2});
  sources_.push_back({ring_for(exec::kLargestInput), /*weight=*/6});
}

void Candidates::offer_extreme(exec::Bytes bytes) {
  if (bytes.size() < sizes_.least) return;
  sources_[kExtremes].mutants.push(bytes.first(std::min(bytes.size(), sizes_.most)), kEntryLineage);
}

void Candidates::offer(exec::Bytes bytes, const exec::Execution& run) {
  if (bytes.size() < sizes_.least) return;
  bytes = bytes.first(std::min(bytes.size(), sizes_.most));
  const auto size_class =
      std::ranges::lower_bound(kSizeClasses, bytes.size()) - kSizeClasses.begin();
  exec::InputRing& novel = sources_[kFirstNovel + size_class].mutants;
  exec::InputRing& others = sources_[kOthers].mutants;
  if (novel.is_full() && others.is_full()) return;

  const bool has_crashed = run.outcome == exec::Outcome::kCrashed;
  const uint32_t lineage =
      has_crashed ? kCrashLineage : run.input.origin.seed.value_or(0) % kSeedLineages;
  if (!passes_back_off(lineage)) return;

  if (!push_if_novel(novel, bytes, run.edge_set, lineage) && !has_crashed)
    others.push(bytes, lineage);
}

bool Candidates::passes_back_off(uint32_t lineage) {
  return back_offs_[lineage] == 0 || random_.below(1 << back_offs_[lineage]) == 0;
}

// Returns whether it is novel, even if there is no room for it.
bool Candidates::push_if_novel(exec::InputRing& ring, exec::Bytes bytes, uint64_t hash,
                               uint32_t lineage) {
  EdgeSet& checked = checked_[hash % kEdgeSets];
  const EdgeSet own = {static_cast<uint16_t>(hash >> 48 | 1),
                       static_cast<uint16_t>(std::min<size_t>(bytes.size(), UINT16_MAX))};
  if (own.fingerprint == checked.fingerprint && own.shortest >= checked.shortest) return false;
  if (ring.push(bytes, lineage)) checked = own;
  return true;
}

bool Candidates::has_any(size_t source) const {
  if (source == kEntries) return !waiting_.empty();
  return !sources_[source].mutants.is_empty() || (source == kCuts && !taken_.empty());
}

bool Candidates::is_empty() const {
  for (size_t source = 0; source < sources_.size(); ++source) {
    if (has_any(source)) return false;
  }
  return true;
}

Candidates::Candidate Candidates::take() {
  size_t next = kEntries;
  for (size_t source = 0; source < sources_.size(); ++source) {
    const bool is_behind = sources_[source].weighted_seconds < sources_[next].weighted_seconds;
    if (has_any(source) && (is_behind || !has_any(next))) next = source;
  }
  if (next == kEntries) return take_entry();
  if (next == kCuts && sources_[kCuts].mutants.is_empty()) return take_random_cut();
  const exec::InputRing::Entry mutant = sources_[next].mutants.pop();
  // A ring may be full of one seed's mutants by the time that they prove wasteful.
  const bool is_dropped = next == kOthers && !passes_back_off(mutant.label);
  return {is_dropped ? "" : exec::as_text(mutant.bytes), next, mutant.label};
}

// Entries share their first few bytes, so there is time for every distinct head.
Candidates::Candidate Candidates::take_entry() {
  taken_.push_back(std::move(waiting_.back()));
  waiting_.pop_back();
  read_entry(taken_.back());
  for (size_t size = std::max<size_t>(sizes_.least, 1);
       size < std::min(entry_.size(), kLongestHead); ++size) {
    const std::string_view head(entry_.data(), size);
    push_if_novel(sources_[kCuts].mutants, exec::as_bytes(head), hash_bytes(head), kEntryLineage);
  }
  return {entry_, kEntries, kEntryLineage};
}

// Each order of magnitude is as likely.
Candidates::Candidate Candidates::take_random_cut() {
  read_entry(taken_[random_.below(taken_.size())]);
  const auto size = static_cast<size_t>(std::pow(entry_.size(), random_.uniform()));
  return {std::string_view(entry_).substr(0, std::max(size, sizes_.least)), kCuts, kEntryLineage};
}

void Candidates::read_entry(const std::filesystem::path& file) {
  constexpr size_t kLargestEntry = 64 << 20;
  try {
    entry_ = read_file(file, kLargestEntry);
    entry_.resize(std::clamp(entry_.size(), sizes_.least, sizes_.most));
  } catch (const Error&) {
    entry_.clear();  // The user has removed it.
  }
}

// A lineage settles where about one check in sixteen is wasted.
void Candidates::judge(const Candidate& candidate, double seconds, bool was_wasted) {
  constexpr uint8_t kMostBackOff = 8;
  constexpr uint64_t kChecksToRecover = 16;
  Source& source = sources_[candidate.source];
  source.weighted_seconds += seconds / source.weight;
  if (candidate.source == kEntries && was_wasted) taken_.pop_back();
  uint8_t& back_off = back_offs_[candidate.lineage];
  if (was_wasted) {
    back_off = std::min<uint8_t>(back_off + 1, kMostBackOff);
  } else if (back_off > 0 && random_.below(kChecksToRecover) == 0) {
    --back_off;
  }
}

}  // namespace adarare::sanitize
