// A line of ours under afl-fuzz's status screen, which wipes whatever was printed before it.
#pragma once

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <string_view>

#include "libadarare/support/process.h"

namespace adarare::afl {

// Does nothing if there is no such screen, or the terminal has no row below it.
inline void show_under_screen(std::string_view line) {
  constexpr int kRow = 27;
  winsize terminal{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &terminal) != 0 || terminal.ws_row < kRow ||
      !get_variable("AFL_NO_UI").empty()) {
    return;
  }
  // The cursor is saved and restored around it.
  fmt::print("\0337\033[{};1H\033[K{}\0338", kRow, line.substr(0, terminal.ws_col));
  std::fflush(stdout);
}

}  // namespace adarare::afl
