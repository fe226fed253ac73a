#include "tools/build/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "libadarare/support/files.h"
#include "libadarare/support/process.h"
#include "libadarare/support/text.h"

namespace adarare::build {

Progress::Progress(std::string label, std::filesystem::path log)
    : label_(std::move(label)),
      log_(std::move(log)),
      live_(isatty(STDOUT_FILENO) != 0 && get_variable("TERM") != "dumb") {
  if (!live_) fmt::print("{} building\n", label_);
  std::fflush(stdout);
}

Progress::~Progress() { erase_line(); }

void Progress::tick() {
  if (!live_ || Clock::now() < next_draw_) return;
  next_draw_ = Clock::now() + std::chrono::milliseconds(250);
  // Wrapping is off while it is drawn, so the terminal cuts a long line.
  fmt::print("\r\033[K\033[?7l{} {} s  {}\033[?7h", label_, seconds(), trim(log_tail(log_, 1)));
  std::fflush(stdout);
  drawn_ = true;
}

void Progress::finish(const std::string& outcome) {
  erase_line();
  fmt::print("{} {} ({} s)\n", label_, outcome, seconds());
  std::fflush(stdout);
}

long Progress::seconds() const {
  return std::chrono::round<std::chrono::seconds>(Clock::now() - start_).count();
}

void Progress::erase_line() {
  if (drawn_) std::fputs("\r\033[K", stdout);
  std::fflush(stdout);
  drawn_ = false;
}

std::string log_tail(const std::filesystem::path& log, size_t count) {
  const std::string text = read_tail(log, 4096);
  const auto lines = split_lines(trim(text));
  std::string tail;
  for (size_t i = lines.size() - std::min(count, lines.size()); i < lines.size(); ++i) {
    std::string line(lines[i]);
    std::replace_if(
        line.begin(), line.end(), [](unsigned char byte) { return byte < ' '; }, ' ');
    tail += "  " + line + '\n';
  }
  return tail;
}

}  // namespace adarare::build
