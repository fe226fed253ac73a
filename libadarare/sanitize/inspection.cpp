#include "libadarare/sanitize/inspection.h"

#include <algorithm>
#include <utility>

#include "libadarare/support/error.h"

namespace adarare::sanitize {
namespace {

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;

// Each change of program empties the CPU's caches, so checks come in bursts. afl-fuzz heeds no
// signal during one, so unused time is not saved up for long.
constexpr Seconds kShortestBurst = 40ms;
constexpr Seconds kLongestBurst = 250ms;

}  // namespace

// It starts with credit, so that the seeds come before anything else.
Inspection::Inspection(double share, Tally& tally, Listener listener, exec::Time now)
    : share_(share),
      tally_(tally),
      listener_(std::move(listener)),
      paid_until_(now),
      credit_(kLongestBurst) {}

// Memory errors are the graver kind, and the more likely to need many tries.
void Inspection::add_build(std::unique_ptr<Checker> checker, exec::SizeRange sizes) {
  const double weight = checker->build() == "ubsan" ? 1 : 3;
  lanes_.push_back({std::move(checker), Candidates(sizes, lanes_.size()), weight});
}

std::vector<std::string> Inspection::builds() const {
  std::vector<std::string> names;
  for (const Lane& lane : lanes_) names.push_back(lane.checker->build());
  return names;
}

void Inspection::add_entry(const std::filesystem::path& file) {
  for (Lane& lane : lanes_) lane.candidates.add_entry(file);
}

exec::Duration Inspection::work(exec::Time now) {
  credit_ =
      std::min<Seconds>(credit_ + share_ * (now - std::exchange(paid_until_, now)), kLongestBurst);
  if (credit_ < kShortestBurst) return {};
  const exec::Time start = exec::Clock::now();
  exec::Duration spent{};
  for (Lane* lane = next_lane(); lane != nullptr && spent < credit_; lane = next_lane()) {
    check(*lane, lane->candidates.take());
    spent = exec::Clock::now() - start;
  }
  credit_ -= spent;
  tally_.seconds += Seconds(spent).count();
  return spent;
}

size_t Inspection::finish(exec::Duration longest) {
  const auto waiting = [](const Lane& lane) { return lane.candidates.entries_waiting(); };
  const exec::Time deadline = exec::Clock::now() + longest;
  while (!lanes_.empty()) {
    Lane& lane = *std::ranges::max_element(lanes_, {}, waiting);
    if (waiting(lane) == 0 || exec::Clock::now() >= deadline) return waiting(lane);
    check(lane, lane.candidates.take_entry());
  }
  return 0;
}

Inspection::Lane* Inspection::next_lane() {
  Lane* next = nullptr;
  for (Lane& lane : lanes_) {
    if (lane.candidates.is_empty()) continue;
    if (next == nullptr || lane.weighted_seconds < next->weighted_seconds) next = &lane;
  }
  return next;
}

// The lane is gone afterwards if its build cannot be run.
void Inspection::check(Lane& lane, const Candidates::Candidate& candidate) {
  constexpr double kFarSlower = 32;
  constexpr double kChecksRemembered = 256;
  if (candidate.bytes.empty()) return;
  const exec::Time start = exec::Clock::now();
  exec::Verdict verdict{};
  try {
    verdict = lane.checker->run(candidate.bytes);
  } catch (const Error& cause) {
    const std::string build = lane.checker->build();
    std::erase_if(lanes_, [&](const Lane& other) { return other.checker->build() == build; });
    return listener_.on_loss(build, cause.what());
  }
  const double seconds = Seconds(exec::Clock::now() - start).count();
  ++tally_.runs;
  lane.weighted_seconds += seconds / lane.weight;

  const bool has_passed = verdict == exec::Verdict::kExited;
  if (has_passed) {
    lane.passes = std::min(lane.passes + 1, kChecksRemembered);
    lane.usual_seconds += (seconds - lane.usual_seconds) / lane.passes;
  }
  const std::optional<Fault>& news = lane.checker->news();
  const bool was_wasted = !news && (!has_passed || seconds > kFarSlower * lane.usual_seconds);
  lane.candidates.judge(candidate, seconds, was_wasted);
  if (news) listener_.on_find(*news, candidate.bytes);
}

}  // namespace adarare::sanitize
