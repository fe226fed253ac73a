#include "libadarare/mutate/field_learner.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <tuple>

#include "libadarare/mutate/field_guesses.h"
#include "libadarare/mutate/word.h"
#include "libadarare/support/random.h"

namespace adarare::mutate {
namespace {

// Of a seed that hits more, the first are a large enough sample.
constexpr size_t kMaxSeedEdges = size_t{1} << 16;

uint32_t low_byte_of(const SizeField& field) {
  return field.position + (field.big_endian ? field.width - 1 : 0);
}

// Whether raising either of two fields with the same low byte makes the same input.
bool raise_alike(const SizeField& a, const SizeField& b) {
  const bool carries = a.length() % 256 + FieldLearner::kGrowth > 255;
  return !carries || a.big_endian == b.big_endian;
}

}  // namespace

FieldLearner::FieldLearner() {
  seed_.reserve(kMaxSeedSize);
  seed_edges_.reserve(kMaxSeedEdges);
  suspects_.reserve(kMaxSeedSize);
  repairs_.reserve(kMaxRuns);
  fields_.reserve(kMaxSizeFields);
}

void FieldLearner::start(std::span<const uint8_t> seed, uint64_t random_seed) {
  seed_edges_.clear();
  suspects_.clear();
  repairs_.clear();
  fields_.clear();
  raised_ = 0;
  phase_ = seed.empty() || seed.size() > kMaxSeedSize ? Phase::kDone : Phase::kBaseline;
  if (done()) return;
  seed_.assign(seed.begin(), seed.end());
  rank_suspects(random_seed);
}

void FieldLearner::rank_suspects(uint64_t random_seed) {
  // Chance breaks near ties, so that a family of similar seeds does not repeat the same failures.
  Random random(random_seed);
  for (uint32_t low_byte = 0; low_byte < seed_.size(); ++low_byte) {
    const FieldGuesses guesses(seed_, low_byte, kGrowth);
    if (guesses.best().empty()) continue;
    suspects_.push_back(
        {low_byte, guesses.best()[0].promise + static_cast<float>(random.uniform())});
  }
  const auto last = suspects_.begin() + std::min(suspects_.size(), kMaxRuns);
  std::partial_sort(suspects_.begin(), last, suspects_.end(),
                    [](const Suspect& a, const Suspect& b) { return a.promise > b.promise; });
  suspects_.erase(last, suspects_.end());
}

std::span<uint8_t> FieldLearner::next() {
  mutant_.reset(seed_, kMaxInputSize);
  if (phase_ == Phase::kRaising) {
    const SizeField field =
        FieldGuesses(seed_, suspects_[raised_].low_byte, kGrowth).best()[0].field;
    store_word(mutant_.at(field.position), field.width, field.big_endian, field.length() + kGrowth);
  } else if (phase_ == Phase::kRepairing) {
    const SizeField& tried = repairs_.back().field;
    std::array<SizeField, kMaxSizeFields> kept = {tried};
    const auto is_rival = [&](const SizeField& f) { return low_byte_of(f) == low_byte_of(tried); };
    const auto end =
        std::remove_copy_if(fields_.begin(), fields_.end(), kept.begin() + 1, is_rival);
    mutant_.track({kept.begin(), end});
    std::memset(mutant_.insert(tried.end, kGrowth), 0, kGrowth);
    mutant_.write_fields();
  }
  return mutant_.bytes();
}

void FieldLearner::observe(std::span<const uint8_t> trace) {
  switch (phase_) {
    case Phase::kBaseline:
      note_baseline(trace);
      break;
    case Phase::kRaising:
      note_raised(trace);
      break;
    case Phase::kRepairing:
      note_repaired(trace);
      break;
    case Phase::kDone:
      break;
  }
  advance();
}

void FieldLearner::note_baseline(std::span<const uint8_t> trace) {
  for (uint32_t edge = 0; edge < trace.size() && seed_edges_.size() < kMaxSeedEdges; ++edge) {
    if (trace[edge] != 0) seed_edges_.push_back(edge);
  }
  phase_ = seed_edges_.empty() ? Phase::kDone : Phase::kRaising;
}

void FieldLearner::note_raised(std::span<const uint8_t> trace) {
  const uint32_t index = raised_++;
  // A crash gives no measure of the loss, and a small loss comes and goes with any change.
  const uint32_t lost = trace.empty() ? 0 : edges_lost(trace);
  if (lost < std::max<size_t>(2, seed_edges_.size() / 100)) return;

  suspects_[index].to_beat = {(lost + 2) / 3, 0};
  const FieldGuesses guesses(seed_, suspects_[index].low_byte, kGrowth);
  for (uint32_t rank = 0; rank < guesses.best().size(); ++rank) {
    const SizeField& field = guesses.best()[rank].field;
    if (raise_alike(field, guesses.best()[0].field)) repairs_.push_back({field, index, rank});
  }
}

void FieldLearner::note_repaired(std::span<const uint8_t> trace) {
  const Repair repair = repairs_.back();
  repairs_.pop_back();
  Suspect& suspect = suspects_[repair.suspect];
  const Cost cost(edges_lost(trace), repair.rank);
  if (cost >= suspect.to_beat) return;
  suspect.to_beat = cost;
  std::erase_if(fields_, [&](const SizeField& f) { return low_byte_of(f) == suspect.low_byte; });
  fields_.push_back(repair.field);
}

void FieldLearner::advance() {
  if (phase_ == Phase::kRaising) {
    const size_t runs_promised = 1 + raised_ + repairs_.size();
    if (raised_ < suspects_.size() && runs_promised + 1 + FieldGuesses::kMost <= kMaxRuns) return;
    // Of two ranges with the same end, the outer goes first.
    std::sort(repairs_.begin(), repairs_.end(), [](const Repair& a, const Repair& b) {
      return std::tie(a.field.end, b.field.start, b.suspect) <
             std::tie(b.field.end, a.field.start, a.suspect);
    });
    phase_ = Phase::kRepairing;
  }
  if (phase_ != Phase::kRepairing) return;
  while (!repairs_.empty() && !is_worth_running(repairs_.back())) repairs_.pop_back();
  if (repairs_.empty() || fields_.size() == kMaxSizeFields) phase_ = Phase::kDone;
}

bool FieldLearner::is_worth_running(const Repair& repair) const {
  const Suspect& suspect = suspects_[repair.suspect];
  const SizeField& tried = repair.field;
  return Cost(0, repair.rank) < suspect.to_beat &&
         std::none_of(fields_.begin(), fields_.end(), [&](const SizeField& known) {
           return low_byte_of(known) != suspect.low_byte &&
                  (known.is_cut_by(tried.position, tried.position + tried.width) ||
                   known.is_cut_by(tried.end, tried.end));
         });
}

uint32_t FieldLearner::edges_lost(std::span<const uint8_t> trace) const {
  return std::count_if(seed_edges_.begin(), seed_edges_.end(),
                       [&](uint32_t edge) { return edge >= trace.size() || trace[edge] == 0; });
}

}  // namespace adarare::mutate
