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

  // A clone is in the same place as its original, and so is another build's copy of it.
  auto place() const { return std::tie(function, file, line); }
  bool operator==(const Frame& other) const { return place() == other.place(); }
  bool operator<(const Frame& other) const { return place() < other.place(); }
};

// Drops what the wrapper and the optimiser append to a name: "parse.pcs.3", "f(int) (.pcs.3)".
std::string without_clone_suffix(std::string_view function);

// Those in the target's own code, innermost first: not in a sanitizer, a fuzzer's driver, or a
// system library or its headers.
std::vector<Frame> own_frames(const std::vector<Frame>& stack);

// An endless recursion may run out of stack anywhere in its cycle. This gives the cycle's frames
// in an order that does not depend on where.
std::vector<Frame> recursion_cycle(const std::vector<Frame>& stack);

}  // namespace adarare::triage
