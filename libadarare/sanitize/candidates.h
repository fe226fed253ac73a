// Which inputs one sanitized build is to run, of the many more than it has time for.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "libadarare/exec/input_ring.h"
#include "libadarare/exec/server_process.h"
#include "libadarare/support/random.h"

namespace adarare::sanitize {

// These sources share the time:
//
// - The queue's entries, the latest first. They wait for as long as it takes.
// - Novel mutants: no checked input had their set of edges, or only a longer one, and so one that
//   was further from reading past its end. Each class of size is a source of its own, so that slow
//   inputs do not crowd out quick ones. One that finds no room stays novel.
// - Extremes: no input had come as near to some object's end, or asked for as much.
// - Entries cut short. A read past the end earns a fuzzer no coverage, so it makes few of these.
// - Any other mutants, since an error often takes no new edge.
class Candidates {
 public:
  struct Candidate {
    std::string_view bytes;  // until the next call
    size_t source = 0;
    uint32_t lineage = 0;
  };

  // Every candidate is brought within `sizes`, as the program's own inputs are.
  Candidates(exec::SizeRange sizes, uint64_t seed);

  void add_entry(std::filesystem::path file) { waiting_.push_back(std::move(file)); }
  size_t entries_waiting() const { return waiting_.size(); }

  // Neither allocates.
  void offer(exec::Bytes bytes, const exec::Execution& run);
  void offer_extreme(exec::Bytes bytes);

  bool is_empty() const;
  // Unless empty. One without bytes is to be skipped.
  Candidate take();
  Candidate take_entry();

  // A check is wasted on a known fault, or on an input that is far slower than most. The mutants of
  // that seed are then taken less often, until their checks pay again.
  void judge(const Candidate& candidate, double seconds, bool was_wasted);

 private:
  struct Source {
    exec::InputRing mutants;  // none for the entries
    double weight = 0;
    double weighted_seconds = 0;
  };

  struct EdgeSet {
    uint16_t fingerprint = 0;
    uint16_t shortest = 0;  // of the inputs that had it
  };

  bool has_any(size_t source) const;
  bool passes_back_off(uint32_t lineage);
  bool push_if_novel(exec::InputRing& ring, exec::Bytes bytes, uint64_t hash, uint32_t lineage);
  Candidate take_random_cut();
  void read_entry(const std::filesystem::path& file);

  exec::SizeRange sizes_;
  std::vector<Source> sources_;
  std::vector<std::filesystem::path> waiting_;
  std::vector<std::filesystem::path> taken_;  // and worth cutting
  std::string entry_;
  std::vector<EdgeSet> checked_;    // by hash. A newer one may evict an older
  std::vector<uint8_t> back_offs_;  // by lineage: one mutant in 2^n is taken
  Random random_;
};

}  // namespace adarare::sanitize
