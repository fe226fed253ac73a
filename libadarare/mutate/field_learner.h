// Finds an input's size and offset fields by experiment, after the idea of FrameShift: raising
// such a field loses coverage, and inserting as many bytes wins it back.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "libadarare/mutate/mutant.h"
#include "libadarare/mutate/size_field.h"

namespace adarare::mutate {

// After start(), and until done(), the caller runs next() and reports to observe(). Only the
// constructor allocates, and a map may have any size.
//
// It first raises the most promising integers, one run each. For those that lose coverage it then
// tries insertions, from the end of the input backwards: an insertion disturbs the ranges that end
// after it, and in this order their fields are already known and are kept right.
class FieldLearner {
 public:
  static constexpr size_t kMaxSeedSize = size_t{64} << 10;
  static constexpr size_t kMaxRuns = 200;
  static constexpr uint32_t kGrowth = 16;  // A multiple of the usual alignments.

  FieldLearner();

  // Copies the seed. One that is empty or over kMaxSeedSize is done at once, with no fields.
  void start(std::span<const uint8_t> seed, uint64_t random_seed);
  bool done() const { return phase_ == Phase::kDone; }

  // The input to run, the seed itself first; at most kGrowth bytes longer than that. It is valid
  // until the next call, and has writable slack after it.
  std::span<uint8_t> next();

  // That run's hit counts, raw or bucketed; empty if it crashed or timed out.
  void observe(std::span<const uint8_t> trace);

  std::span<const SizeField> fields() const { return fields_; }

 private:
  enum class Phase { kBaseline, kRaising, kRepairing, kDone };

  // How many of the seed's edges a repair loses, and then its rank.
  using Cost = std::pair<uint32_t, uint32_t>;

  struct Suspect {
    uint32_t low_byte;
    float promise;
    Cost to_beat;
  };
  struct Repair {
    SizeField field;
    uint32_t suspect;
    uint32_t rank;  // Among the suspect's guesses, from 0.
  };

  void note_baseline(std::span<const uint8_t> trace);
  void note_raised(std::span<const uint8_t> trace);
  void note_repaired(std::span<const uint8_t> trace);
  void rank_suspects(uint64_t random_seed);
  void advance();
  bool is_worth_running(const Repair& repair) const;
  uint32_t edges_lost(std::span<const uint8_t> trace) const;

  Phase phase_ = Phase::kDone;
  Mutant mutant_;
  std::vector<uint8_t> seed_;
  std::vector<uint32_t> seed_edges_;
  std::vector<Suspect> suspects_;
  size_t raised_ = 0;
  std::vector<Repair> repairs_;  // The next is the last.
  std::vector<SizeField> fields_;
};

}  // namespace adarare::mutate
