#include "libadarare/stages/checksums.h"

#include <algorithm>
#include <bit>

#include "libadarare/stages/solver/instances.h"

namespace adarare::stages {
namespace {

constexpr size_t kMostChecks = 16;
constexpr exec::Quota kRecordsChecked = 64;
constexpr uint8_t kMostRepairs = 8;

// Calls visit(left, right) with each form in which an input may hold the operands, until it returns
// true. A value of one byte stands in too many places to be told.
template <typename Visit>
bool any_stored_form(const exec::Comparison& seen, const binary::BytesRecord* bytes, Visit visit) {
  if (bytes != nullptr) {
    return bytes->left_size > 1 && bytes->left_size == bytes->right_size &&
           visit(operand(*bytes, exec::Side::kLeft), operand(*bytes, exec::Side::kRight));
  }
  const size_t width = std::bit_ceil<size_t>((std::bit_width(seen.left | seen.right) + 7) / 8);
  if (width < 2) return false;
  auto left = std::bit_cast<std::array<char, sizeof seen.left>>(seen.left);
  auto right = std::bit_cast<std::array<char, sizeof seen.right>>(seen.right);
  const auto visit_both = [&] {
    return visit(std::string_view(left.data(), width), std::string_view(right.data(), width));
  };
  if (visit_both()) return true;
  std::reverse(left.begin(), left.begin() + width);
  std::reverse(right.begin(), right.begin() + width);
  return visit_both();
}

// One of the first few, or npos.
size_t draw_place_of(std::string_view value, std::string_view input, Random& random) {
  constexpr size_t kMostCopies = 4;
  size_t chosen = std::string_view::npos;
  size_t place = input.find(value);
  for (size_t copies = 1; copies <= kMostCopies && place != std::string_view::npos; ++copies) {
    if (random.below(copies) == 0) chosen = place;
    place = input.find(value, place + 1);
  }
  return chosen;
}

}  // namespace

ChecksumStage::ChecksumStage(const Workshop& shop, exec::Tracer& tracer)
    : shop_(shop), tracer_(tracer), repaired_(kMostWaiting, mutate::kMaxInputSize) {
  for (const binary::ComparisonSite& site : tracer.sites()) {
    candidates_.push_back(solver::may_check_sum(site) ? kRecordsChecked : 0);
  }
  checks_.reserve(kMostChecks);
}

// Most programs have no checksum, and then it only keeps looking.
double ChecksumStage::demand() const {
  constexpr double kLeastDemand = 0.05;
  constexpr double kShareForFullDemand = 0.2;
  return std::clamp(repaired_share_ / kShareForFullDemand, kLeastDemand, 1.0);
}

void ChecksumStage::start_burst(const Offer& offer) {
  constexpr uint32_t kBurstsForASeed = 4;
  if (!checks_.empty() && --bursts_left_ > 0) return;
  origin_.seed = parent_.start_from_frontier(offer);
  has_traced_ = false;
  bursts_left_ = kBurstsForASeed;
  effort_ = {};
  checks_.clear();
}

Input ChecksumStage::next(const Offer& offer) {
  if (!has_traced_) {
    tracer_.arm_each(candidates_);
    return {parent_.bytes(), origin_, &tracer_};
  }
  for (const exec::SiteId site : checks_) tracer_.arm(site, kRecordsChecked);
  uint8_t& repairs = repairs_[made_++] = 0;
  if (repaired_.is_empty()) return {parent_.mutate(offer), origin_, &tracer_};
  const exec::InputRing::Entry repaired = repaired_.pop();
  repairs = repaired.label;
  input_.reset(repaired.bytes, offer.max_size);
  return {input_.bytes(), origin_, &tracer_};
}

Input ChecksumStage::next_beside(const Offer& offer, size_t waiting, double seconds) {
  return has_traced_ && effort_.affords(waiting, seconds) ? next(offer) : Input();
}

bool ChecksumStage::observe(const Execution& run, feedback::Signals& /*signals*/) {
  constexpr double kInputsRemembered = 4096;
  bool is_mended = false;
  if (has_traced_) {
    effort_.add(run.seconds());
    const uint8_t repairs = repairs_[observed_++];
    if (run.outcome == exec::Outcome::kOk && repairs < kMostRepairs) {
      const bool fails = repair(run);
      if (fails) repaired_.push(input_.bytes(), repairs + 1);
      is_mended = !fails && repairs > 0;
    }
  } else {
    has_traced_ = true;
    if (run.outcome == exec::Outcome::kOk) find_checks();
  }
  repaired_share_ += ((is_mended ? 1 : 0) - repaired_share_) / kInputsRemembered;
  return !checks_.empty();
}

void ChecksumStage::find_checks() {
  const std::string_view seed = exec::as_text(parent_.bytes());
  const auto is_stored = [&](std::string_view value, std::string_view /*the same*/) {
    return seed.find(value) != std::string_view::npos;
  };
  tracer_.for_each(
      [&](const exec::Comparison& seen, uint32_t nth, const binary::BytesRecord* bytes) {
        if (nth == 0 && seen.holds && checks_.size() < kMostChecks &&
            any_stored_form(seen, bytes, is_stored)) {
          checks_.push_back(seen.site);
        }
      });
}

// Leaves the run's input in input_, with the first check that it fails put right. A value that the
// input holds too has been read, and not computed, so its test is no checksum's.
bool ChecksumStage::repair(const Execution& run) {
  const std::string_view mutant = exec::as_text(run.input.bytes);
  const auto replace = [&](std::string_view stored, std::string_view computed) {
    const size_t place = draw_place_of(stored, mutant, shop_.random);
    if (place == std::string_view::npos || mutant.find(computed) != std::string_view::npos) {
      return false;
    }
    input_.reset(run.input.bytes, mutate::kMaxInputSize);
    std::ranges::copy(computed, input_.at(place));
    return true;
  };
  const auto replace_either = [&](std::string_view one, std::string_view other) {
    return replace(one, other) || replace(other, one);
  };
  bool has_failed = false;
  bool is_repaired = false;
  tracer_.for_each([&](const exec::Comparison& seen, uint32_t, const binary::BytesRecord* bytes) {
    if (seen.holds || std::exchange(has_failed, true)) return;
    is_repaired = any_stored_form(seen, bytes, replace_either);
  });
  return is_repaired;
}

}  // namespace adarare::stages
