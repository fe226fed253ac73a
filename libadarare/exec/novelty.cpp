#include "libadarare/exec/novelty.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace adarare::exec {

Novelty::Novelty(std::span<uint8_t> filter)
    : filter_(filter),
      seen_(filter.begin(), filter.end()),
      false_alarms_(filter.size()),
      crashes_(filter.size()),
      hangs_(filter.size()) {}

void Novelty::set_filter(const Trace* known) {
  const bool was_narrowed = std::exchange(is_narrowed_, known != nullptr);
  if (known != nullptr) {
    const auto end = std::ranges::transform(seen_, *known, filter_.begin(), std::bit_and()).out;
    std::fill(end, filter_.end(), 0);
  } else if (was_narrowed) {
    std::ranges::copy(seen_, filter_.begin());
  }
}

bool Novelty::is_new(Outcome outcome, Trace ours) const {
  uint8_t news = 0;
  if (outcome == Outcome::kOk) {
    for_each_hit(ours, [&](EdgeId edge, uint8_t count) { news |= is_new(edge, count) ? 1 : 0; });
    return news != 0;
  }
  const std::vector<uint8_t>& settled = outcome == Outcome::kCrashed ? crashes_ : hangs_;
  for (size_t edge = 0; edge < ours.size(); ++edge) news |= presence(ours[edge]) & ~settled[edge];
  return news != 0;
}

bool Novelty::has_new_edge(Trace ours) const {
  bool has_one = false;
  for_each_hit(ours, [&](EdgeId edge, uint8_t count) {
    has_one = has_one || (!was_ever_hit(edge) && (hangs_[edge] & presence(count)) == 0);
  });
  return has_one;
}

void Novelty::settle(Outcome outcome, Trace ours, const Execution& theirs) {
  // An edge that depends on what ran before, or on chance, would raise alarms for ever.
  constexpr uint8_t kMostFalseAlarms = 3;
  if (outcome != Outcome::kOk) {
    if (theirs.outcome != outcome) return;
    std::vector<uint8_t>& settled = outcome == Outcome::kCrashed ? crashes_ : hangs_;
    for (size_t edge = 0; edge < ours.size(); ++edge) settled[edge] |= presence(ours[edge]);
    return;
  }
  for_each_hit(ours, [&](EdgeId edge, uint8_t count) {
    if (!is_new(edge, count)) return;
    const bool is_confirmed =
        edge < theirs.trace.size() && is_same_count(count, theirs.trace[edge]);
    if (!is_confirmed && ++false_alarms_[edge] < kMostFalseAlarms) return;
    false_alarms_[edge] = 0;
    filter_[edge] = seen_[edge] |= bucket_bit(count);
  });
}

}  // namespace adarare::exec
