
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <thread>

#include "libadarare/support/display.h"
#include "tools/results/status/status.h"

namespace adarare::status {
namespace {

std::string frame(const Options& options) {
  const Status status = read_status(campaign::open_campaign(options.folder));
  if (!options.json) return as_text(status);
  return as_json(status).dump(options.watch ? -1 : 2) + '\n';
}

}  // namespace

void show_status(const Options& options) {
  const bool redraws = options.watch && !options.json && isatty(STDOUT_FILENO) != 0;
  const std::string clear_screen = redraws ? "\033[H\033[J" : "";
  print_now(clear_screen + frame(options));
  while (options.watch) {
    std::this_thread::sleep_for(std::chrono::duration<double>(options.interval_sec));
    std::string text;
    try {
      text = frame(options);
    } catch (const std::runtime_error& problem) {
      // A folder comes and goes as a campaign is restarted.
      fmt::print(stderr, "{}adarare: {}\n", clear_screen, printable(problem.what()));
      continue;
    }
    print_now((redraws || options.json ? clear_screen : "\n") + text);
  }
}

}  // namespace adarare::status
