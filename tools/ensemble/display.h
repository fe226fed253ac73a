// What the user sees: a live table on a terminal, and otherwise a line for each turn.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

#include "tools/ensemble/dispatch/loop.h"

namespace adarare::ensemble {

std::vector<std::string> status_table(const dispatch::Status& status);

// It changes no mode of the terminal, so a kill leaves that usable.
class Display {
 public:
  explicit Display(std::FILE* stream = stdout);

  // Stays on the screen, above the table.
  void say(const std::string& message);

  void show_turn(const dispatch::TurnRecord& turn, bool with_reward = true) const;

  bool is_live() const { return is_live_; }

  // Replaces the table on a terminal, and prints it otherwise.
  void show_table(const dispatch::Status& status);

  void show_ending(dispatch::Ending ending, dispatch::Status last);

 private:
  void show_text(const std::string& text) const;
  std::string erase_table();

  std::FILE* stream_;
  bool is_live_;
  size_t lines_drawn_ = 0;
};

}  // namespace adarare::ensemble
