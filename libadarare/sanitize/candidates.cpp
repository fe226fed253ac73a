#include "libadarare/sanitize/candidates.h"

#include <utility>

#include "libadarare/exec/server_process.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"

namespace adarare::sanitize {
namespace {

constexpr size_t kRingInputs = 1024;
constexpr size_t kRingBytes = 2 * exec::kLargestInput;
constexpr size_t kFingerprints = 1 << 21;

// A lineage is a seed's mutants. Two more stand for the entries, and for all that crash anyway.
enum : uint32_t {
  kSeedLineages = 1 << 16,
  kEntryLineage = kSeedLineages,
  kCrashLineage,
  kLineages
};

}  // namespace

Candidates::Candidates(uint64_t seed)
    : unseen_(kRingInputs, kRingBytes),
      spare_(kRingInputs, kRingBytes),
      seen_(kFingerprints),
      back_offs_(kLineages),
      random_(seed) {}

void Candidates::offer(exec::Bytes bytes, const exec::Execution& run) {
  if (unseen_.is_full()) return;
  const bool has_crashed = run.outcome == exec::Outcome::kCrashed;
  const uint32_t lineage =
      has_crashed ? kCrashLineage : run.input.origin.seed.value_or(0) % kSeedLineages;
  if (back_offs_[lineage] > 0 && random_.below(1 << back_offs_[lineage]) != 0) return;

  uint16_t& slot = seen_[run.edge_set % kFingerprints];
  const auto fingerprint = static_cast<uint16_t>(run.edge_set >> 48 | 1);
  if (slot != fingerprint) {
    if (unseen_.push(bytes, lineage)) slot = fingerprint;
  } else if (!has_crashed) {
    spare_.push(bytes, lineage);
  }
}

bool Candidates::is_empty() const {
  return entries_waiting() == 0 && unseen_.is_empty() && spare_.is_empty();
}

Candidates::Candidate Candidates::take() {
  constexpr uint32_t kEntriesForEachMutant = 3;
  const bool is_entrys_turn = ++turn_ % (kEntriesForEachMutant + 1) != 0 || unseen_.is_empty();
  if (is_entrys_turn && entries_waiting() > 0) return take_entry();
  const InputRing::Entry mutant = (unseen_.is_empty() ? spare_ : unseen_).pop();
  return {exec::as_text(mutant.bytes), mutant.label};
}

Candidates::Candidate Candidates::take_entry() {
  constexpr size_t kLargestEntry = 64 << 20;
  const std::filesystem::path file = std::move(entries_.back());
  entries_.pop_back();
  try {
    entry_ = read_file(file, kLargestEntry);
  } catch (const Error&) {
    entry_.clear();  // The user has removed it.
  }
  return {entry_, kEntryLineage};
}

// A lineage settles where about one check in sixteen is wasted.
void Candidates::judge(const Candidate& candidate, bool was_wasted) {
  constexpr uint8_t kMostBackOff = 8;
  constexpr uint64_t kChecksToRecover = 16;
  uint8_t& back_off = back_offs_[candidate.lineage];
  if (was_wasted) {
    back_off = std::min<uint8_t>(back_off + 1, kMostBackOff);
  } else if (back_off > 0 && random_.below(kChecksToRecover) == 0) {
    --back_off;
  }
}

}  // namespace adarare::sanitize
