#include "libadarare/exec/replayer.h"

#include <poll.h>

#include <algorithm>
#include <chrono>

namespace adarare::exec {

Verdict Replayer::run(std::string_view input) {
  const std::atomic<bool> never = false;
  return run(input, never).value_or(Verdict::kHung);
}

std::optional<Verdict> Replayer::run(std::string_view input,
                                     const std::atomic<bool>& is_cancelled) {
  if (is_cancelled) return std::nullopt;
  const auto now_ms = [] {
    return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  };
  start(input, now_ms());
  while (!is_cancelled) {
    if (const std::optional<Verdict> verdict = poll(now_ms())) return verdict;
    const Wake next = wake();
    pollfd answer{.fd = next.descriptor, .events = POLLIN};
    ::poll(&answer, 1, static_cast<int>(std::clamp<int64_t>(next.time_ms - now_ms(), 0, 1000)));
  }
  return std::nullopt;
}

}  // namespace adarare::exec
