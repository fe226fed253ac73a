// `adarare inspect`: what the compiler left in a binary.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace adarare::inspect {

struct Options {
  std::filesystem::path program;
  bool json = false;
  bool edges = false;  // also every edge
  bool all = false;    // every clone, where the text would stop after the first few
};

// What to print. The program is only read, never run. Throws Error if it cannot be read, or if its
// map is damaged or newer.
std::string describe(const Options& options);

}  // namespace adarare::inspect
