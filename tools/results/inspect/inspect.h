// `adarare inspect`: what the compiler left in a binary.
//
// inspect.cpp gathers the Findings, and text.cpp and json.cpp print them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libadarare/binary/program_map.h"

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

// Why a file has no program map.
struct Absence {
  std::string_view code;  // for JSON
  std::string_view advice;
};

struct Totals {
  size_t original_edges = 0;  // outside clones
  size_t entry_edges = 0;
  size_t clones = 0;
};

struct Findings {
  std::string program;
  size_t tokens = 0;
  size_t comparisons = 0;
  size_t probes = 0;
  std::optional<binary::ProgramMap> map;
  Totals totals;    // with a map
  Absence absence;  // without one
};

// The name in the symbol table and in stack traces: mangled, with a clone's suffix.
std::string symbol_of(const binary::Function& function);

std::string as_text(const Findings& findings, const Options& options);
std::string as_json(const Findings& findings, const Options& options);

}  // namespace adarare::inspect
