// What the user sees: a live table on a terminal, and otherwise a line for each turn.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "tools/ensemble/dispatch/status.h"
#include "tools/ensemble/dispatch/turn_log.h"

namespace adarare::ensemble {

std::vector<std::string> status_table(const dispatch::Status& status);

// Writes to standard output. It changes no mode of the terminal, so a kill leaves that usable.
class Display {
 public:
  Display();

  // Stays on the screen, above the table.
  void say(const std::string& message);

  void show_turn(const dispatch::TurnRecord& turn) const;

  bool is_live() const { return is_live_; }

  // Replaces the table on a terminal, and prints it otherwise.
  void show_table(const dispatch::Status& status);

 private:
  std::string erase_table();

  bool is_live_;
  size_t lines_drawn_ = 0;
};

}  // namespace adarare::ensemble
