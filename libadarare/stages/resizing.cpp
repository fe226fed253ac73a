#include "libadarare/stages/resizing.h"

#include <algorithm>

namespace adarare::stages {
namespace {

constexpr size_t kMostSeedEdges = 1 << 16;
constexpr size_t kMostSuspects = 128;
constexpr size_t kMostStarts = 8;
// It keeps whatever follows aligned.
constexpr size_t kRaise = 32;
constexpr size_t kLeastLoss = 3;

// The widest number with its lowest byte here that could be a size or an offset within the input.
// In a long input every byte by itself could, so none counts.
std::optional<SizeField> suspect_at(exec::Bytes input, size_t lowest, bool prefers_big_endian) {
  constexpr size_t kLongestForOneByte = 512;
  if (input[lowest] == 0) return std::nullopt;
  for (const size_t width : {4, 2}) {
    for (const bool is_big : {prefers_big_endian, !prefers_big_endian}) {
      const auto field =
          SizeField::read(input, is_big ? lowest + 1 - width : lowest, width, is_big);
      if (field && field->value <= input.size()) return field;
    }
  }
  const bool may_be_one_byte = input.size() <= kLongestForOneByte &&
                               input[lowest] <= std::min<size_t>(input.size(), UINT8_MAX - kRaise);
  return may_be_one_byte ? SizeField::read(input, lowest, 1, false) : std::nullopt;
}

}  // namespace

ResizingStage::ResizingStage(const Workshop& shop) : shop_(shop) {
  edges_.reserve(kMostSeedEdges);
  suspects_.reserve(kMostSuspects);
  starts_.reserve(kMostStarts);
  fields_.reserve(kMostSuspects);
}

double ResizingStage::demand() const {
  constexpr double kLeastDemand = 0.05;
  return std::max(fruitful_share_, kLeastDemand);
}

void ResizingStage::start_burst(const Offer& offer) {
  if (step_ != Step::kDone) return;
  origin_.seed = parent_.start_from_frontier(offer);
  step_ = Step::kRunSeed;
  fields_.clear();
  mutants_left_ = 0;
  effort_ = {};
}

// An even sample. The greatest is tried first: to insert before the last thing in a file moves
// nothing else, and each field that is learnt then lets the one before it be.
void ResizingStage::list_suspects() {
  suspects_.clear();
  const exec::Bytes seed = parent_.bytes();
  if (mutate::looks_like_text(seed)) return;
  const bool prefers_big_endian = shop_.random.chance(0.5);
  size_t seen = 0;
  for (size_t at = 0; at < seed.size(); ++at) {
    const std::optional<SizeField> suspect = suspect_at(seed, at, prefers_big_endian);
    if (!suspect) continue;
    suspects_.resize(std::min(++seen, kMostSuspects));
    if (const auto place = shop_.random.place_in_sample(seen, kMostSuspects)) {
      suspects_[*place] = *suspect;
    }
  }
  std::ranges::sort(suspects_, {}, &SizeField::value);
}

// A field may count from the start of the file, from itself, from just after itself or a tag, or
// from where another field leads.
void ResizingStage::list_starts() {
  const SizeField& suspect = suspects_.back();
  const auto add = [&](size_t start) {
    if (start + suspect.value <= parent_.bytes().size() && starts_.size() < kMostStarts &&
        std::ranges::count(starts_, start) == 0) {
      starts_.push_back(start);
    }
  };
  starts_.clear();
  const size_t after = suspect.offset + suspect.width;
  for (const size_t start : {after, size_t{0}, suspect.offset, after + 4}) add(start);
  for (const SizeField& field : fields_) {
    if (std::max(field.offset, suspect.offset) - std::min(field.offset, suspect.offset) <= 16) {
      add(field.end());
    }
  }
  std::ranges::reverse(starts_);
}

std::span<uint8_t> ResizingStage::experiment(const Offer& offer) {
  SizeField suspect = suspects_.back();
  trial_.reset(parent_.bytes(), offer.max_size);
  if (trial_.size() < parent_.bytes().size() || trial_.room() < kRaise) return trial_.bytes();
  if (step_ == Step::kRaise) {
    suspect.write(trial_.bytes(), suspect.value + kRaise);
    return trial_.bytes();
  }
  suspect.start = starts_.back();
  std::fill_n(trial_.insert(suspect.end(), kRaise), kRaise, 0);
  for (const SizeField& field : fields_) field.repair(trial_.bytes(), {suspect.end(), 0}, kRaise);
  suspect.repair(trial_.bytes(), {suspect.end(), 0}, kRaise);
  return trial_.bytes();
}

// A part of what one of the fields measures.
std::span<uint8_t> ResizingStage::mutate(const Offer& offer) {
  constexpr std::array kGroups = {mutate::Group::kBlocks, mutate::Group::kSplices,
                                  mutate::Group::kMixed};
  constexpr size_t kScales = 8;
  Random& random = shop_.random;
  const SizeField& measure = fields_[random.below(fields_.size())];
  const size_t length = std::min<size_t>(measure.value, size_t{2} << random.below(kScales));
  const Range part = {measure.start + random.below(measure.value - length + 1), length};
  const mutate::Recipe recipe = {kGroups.at(random.below(kGroups.size())), 1U << random.below(3),
                                 offer.knobs.token_share};
  const std::span<uint8_t> mutant = parent_.mutate_part(part, recipe, offer);
  const ptrdiff_t growth = std::ssize(mutant) - std::ssize(parent_.bytes());
  for (const SizeField& field : fields_) field.repair(mutant, part, growth);
  return mutant;
}

Input ResizingStage::next(const Offer& offer) {
  if (step_ == Step::kMutate) return {mutate(offer), origin_};
  return {step_ == Step::kRunSeed ? parent_.bytes() : experiment(offer), origin_};
}

// Only the last run of a batch has a trace, so each experiment runs alone.
Input ResizingStage::next_beside(const Offer& offer, size_t waiting, double seconds) {
  const bool has_more = step_ == Step::kMutate && waiting < mutants_left_;
  return has_more && effort_.affords(waiting, seconds) ? next(offer) : Input();
}

size_t ResizingStage::count_lost(const Execution& run) const {
  return std::ranges::count_if(
      edges_, [&](exec::EdgeId edge) { return edge >= run.trace.size() || run.trace[edge] == 0; });
}

bool ResizingStage::observe(const Execution& run, feedback::Signals& /*signals*/) {
  // So that learning takes the lesser part of the time.
  constexpr size_t kMutantsForAnExperiment = 4;
  if (step_ == Step::kMutate) {
    effort_.add(run.seconds());
    // What a timeout costs is taken out of the seed's turn.
    const double cost = std::max(1.0, run.seconds() / shop_.frontier.usual_seconds() / 4);
    mutants_left_ -= std::min(mutants_left_, static_cast<size_t>(cost));
    if (mutants_left_ == 0) step_ = Step::kDone;
  } else if (step_ == Step::kRunSeed) {
    edges_.clear();
    exec::for_each_hit(run.trace, [&](exec::EdgeId edge, uint8_t) {
      if (edges_.size() < kMostSeedEdges) edges_.push_back(edge);
    });
    list_suspects();
    if (edges_.empty()) suspects_.clear();
    take_next_suspect();
  } else if (step_ != Step::kDone) {
    mutants_left_ += kMutantsForAnExperiment;
    const size_t lost = count_lost(run);
    if (step_ == Step::kRaise) {
      lost_ = lost;
      list_starts();
      if (lost < kLeastLoss || run.trace.empty()) starts_.clear();
    } else if (2 * lost <= lost_) {
      fields_.emplace_back(suspects_.back()).start = starts_.back();
      starts_.clear();
    } else {
      starts_.pop_back();
    }
    step_ = Step::kInsert;
    if (starts_.empty()) {
      suspects_.pop_back();
      take_next_suspect();
    }
  }
  return step_ != Step::kDone;
}

void ResizingStage::take_next_suspect() {
  constexpr double kSeedsRemembered = 16;
  step_ = !suspects_.empty() ? Step::kRaise : fields_.empty() ? Step::kDone : Step::kMutate;
  if (step_ == Step::kRaise) return;
  fruitful_share_ += ((fields_.empty() ? 0 : 1) - fruitful_share_) / kSeedsRemembered;
}

}  // namespace adarare::stages
