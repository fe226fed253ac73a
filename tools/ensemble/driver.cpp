#include "tools/ensemble/driver.h"

#include <poll.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <future>
#include <utility>
#include <vector>

namespace adarare::ensemble {
namespace {

constexpr int64_t kRedrawMs = 500;
constexpr int64_t kSyncEveryMs = 30'000;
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

// Saves the clock once a second, and syncs the folder in another thread, because every worker would
// otherwise wait for the disk.
class Saver {
 public:
  explicit Saver(dispatch::Stepped& loop) : loop_(loop), synced_ms_(loop.now_ms()) {}

  // Before the loop's time is shown to anyone.
  void after_step() {
    const int64_t now_ms = loop_.now_ms();
    if (std::exchange(second_, now_ms / 1000) != now_ms / 1000) loop_.save_clock();
    if (syncing_.valid()) {
      if (syncing_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) syncing_.get();
    } else if (now_ms - synced_ms_ >= kSyncEveryMs) {
      synced_ms_ = now_ms;
      syncing_ = std::async(std::launch::async, sync_all, loop_.take_unsynced());
    }
  }

  void finish() {
    loop_.save_clock();
    loop_.close();
    if (syncing_.valid()) syncing_.get();
    sync_all(loop_.take_unsynced());
  }

 private:
  static void sync_all(const std::vector<std::filesystem::path>& paths) {
    for (const std::filesystem::path& path : paths) {
      if (exists(path)) sync_to_disk(path);  // The user may delete inputs.
    }
  }

  dispatch::Stepped& loop_;
  int64_t synced_ms_;
  int64_t second_ = -1;
  std::future<void> syncing_;
};

}  // namespace

void drive(dispatch::Stepped& loop, Display& display, share::Node* node) {
  catch_stop_signals();
  const auto run_ms = [start = std::chrono::steady_clock::now()] {
    const auto elapsed = std::chrono::steady_clock::now() - start;
    return std::chrono::duration_cast<std::chrono::milliseconds>(elapsed).count();
  };
  std::optional<int64_t> interrupted_ms;
  int64_t redraw_ms = 0;
  Saver saver(loop);
  while (const std::optional<dispatch::Pause> pause = loop.step(run_ms())) {
    saver.after_step();
    if (node != nullptr) node->tell();
    if (display.is_live() && run_ms() >= redraw_ms) {
      display.show_table(loop.status());
      redraw_ms = run_ms() + kRedrawMs;
    }
    if (!stop_requested) wait_for_any(pause->descriptors, pause->run_ms - run_ms());
    if (!stop_requested) continue;
    stop_requested = 0;
    if (!interrupted_ms) interrupted_ms = run_ms();
    if (run_ms() - *interrupted_ms > kSameRequestMs) break;
    loop.stop(dispatch::Ending::kInterrupted);
  }
  saver.finish();
}

}  // namespace adarare::ensemble
