#include "tools/ensemble/driver.h"

#include <poll.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <vector>

namespace adarare::ensemble {
namespace {

constexpr int64_t kRedrawMs = 500;
// `timeout` and `sudo` can deliver one request twice.
constexpr int64_t kSameRequestMs = 200;

volatile std::sig_atomic_t stop_requested = 0;

void catch_stop_signals() {
  struct sigaction action {};
  action.sa_handler = [](int) { stop_requested = 1; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, nullptr);  // nohup
}

// A signal ends the wait too.
void wait_for_any(const std::vector<int>& descriptors, int64_t wait_ms) {
  std::vector<pollfd> watched;
  watched.reserve(descriptors.size());
  for (const int descriptor : descriptors) watched.push_back({descriptor, POLLIN});
  poll(watched.data(), watched.size(), static_cast<int>(std::max<int64_t>(wait_ms, 0)));
}

}  // namespace

void drive(dispatch::Loop& loop, Display& display) {
  catch_stop_signals();
  const auto run_ms = [start = std::chrono::steady_clock::now()] {
    const auto elapsed = std::chrono::steady_clock::now() - start;
    return std::chrono::duration_cast<std::chrono::milliseconds>(elapsed).count();
  };
  std::optional<int64_t> interrupted_ms;
  int64_t redraw_ms = 0;
  while (const std::optional<dispatch::Pause> pause = loop.step(run_ms())) {
    if (display.is_live() && run_ms() >= redraw_ms) {
      display.show_table(loop.status());
      redraw_ms = run_ms() + kRedrawMs;
    }
    if (!stop_requested) wait_for_any(pause->descriptors, pause->run_ms - run_ms());
    if (!stop_requested) continue;
    stop_requested = 0;
    if (!interrupted_ms) interrupted_ms = run_ms();
    if (run_ms() - *interrupted_ms > kSameRequestMs) return;
    loop.stop(dispatch::Ending::kInterrupted);
  }
}

}  // namespace adarare::ensemble
