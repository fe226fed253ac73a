#include "libadarare/exec/novelty.h"

namespace adarare::exec {

Novelty::Novelty(std::span<uint8_t> seen)
    : seen_(seen), false_alarms_(seen.size()), crashes_(seen.size()), hangs_(seen.size()) {}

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
    seen_[edge] |= bucket_bit(count);
  });
}

}  // namespace adarare::exec
