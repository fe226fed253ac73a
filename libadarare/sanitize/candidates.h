// Which inputs one sanitized build is to run, of the many more than it has time for.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "libadarare/sanitize/input_ring.h"
#include "libadarare/support/random.h"

namespace adarare::sanitize {

// In order: the queue's entries, the latest first; mutants with a set of edges that no checked
// input had; and any other mutants. The second kind gets some turns however many entries wait. An
// entry waits for as long as it takes, but a mutant that finds no room is passed over, and its
// edges stay unseen.
class Candidates {
 public:
  struct Candidate {
    std::string_view bytes;  // until the next call
    uint32_t lineage = 0;
  };

  explicit Candidates(uint64_t seed);

  void add_entry(std::filesystem::path file) { entries_.push_back(std::move(file)); }
  size_t entries_waiting() const { return entries_.size(); }

  // Does not allocate.
  void offer(exec::Bytes bytes, const exec::Execution& run);

  bool is_empty() const;
  // Unless empty. An entry that cannot be read has no bytes.
  Candidate take();
  Candidate take_entry();

  // A check is wasted on a known fault, or on an input that is far slower than most. The mutants of
  // that seed are then taken less often, until their checks pay again.
  void judge(const Candidate& candidate, bool was_wasted);

 private:
  std::vector<std::filesystem::path> entries_;
  std::string entry_;
  uint32_t turn_ = 0;
  InputRing unseen_;
  InputRing spare_;
  std::vector<uint16_t> seen_;      // fingerprints of edge sets. A newer one may evict an older
  std::vector<uint8_t> back_offs_;  // by lineage: one mutant in 2^n is taken
  Random random_;
};

}  // namespace adarare::sanitize
