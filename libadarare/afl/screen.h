// Lines of ours under afl-fuzz's status screen, which wipes whatever was printed before it.
#pragma once

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <string_view>

#include "libadarare/support/process.h"

namespace adarare::afl {

enum class Row : uint8_t { kBatches = 27, kSanitizers };

// Does nothing if there is no such screen, or the terminal has no such row.
inline void show_under_screen(Row which, std::string_view line) {
  const int row = static_cast<int>(which);
  winsize terminal{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &terminal) != 0 || terminal.ws_row < row ||
      !get_variable("AFL_NO_UI").empty()) {
    return;
  }
  // The cursor is saved and restored around it.
  fmt::print("\0337\033[{};1H\033[K{}\0338", row, line.substr(0, terminal.ws_col));
  std::fflush(stdout);
}

}  // namespace adarare::afl
