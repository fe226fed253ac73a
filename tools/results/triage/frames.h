// Which frames of a stack say where a bug is.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace adarare::triage {

struct Frame {
  std::string function;  // MODULE+0xOFFSET if there is no symbol
  std::string file;      // empty without debug information
  uint64_t line = 0;
  std::string module;
  uint64_t function_line = 0;  // where the function starts

  // A clone is in the same place as its original, and so is another build's copy of it.
  auto place() const { return std::tie(function, file, line); }
  bool operator==(const Frame& other) const { return place() == other.place(); }
  bool operator<(const Frame& other) const { return place() < other.place(); }
};
using Stack = std::vector<Frame>;  // Innermost first.

// "parse at a.c:12", or as much of it as is known.
std::string place_text(const Frame& frame);

// Drops what the wrapper and the optimiser append to a name: "parse.pcs.3", "f(int) (.pcs.3)".
std::string without_clone_suffix(std::string_view function);

// "get" for "int a::B<int>::get(int) const". How much more a symbolizer gives depends on the build.
std::string bare_name(std::string_view function);

// Those in the target's own code: not in a sanitizer, a fuzzer's driver, or a system library or its
// headers.
Stack own_frames(const Stack& stack);

// An endless recursion may run out of stack anywhere in its cycle. This gives the cycle's frames
// in an order that does not depend on where, or none if the stack shows no cycle.
Stack recursion_cycle(const Stack& stack);

// Of samples of a busy run, the part that all have: it starts at the function that never returned.
Stack common_frames(const std::vector<Stack>& samples);

}  // namespace adarare::triage
