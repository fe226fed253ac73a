// A target as the user's files describe it: the program, its seeds, its dictionaries and its
// limits. `fuzz`, `ensemble`, `project` and the gate all start from a Harness, so they agree.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "libadarare/support/process.h"

namespace adarare::harness {

// Tells the user one sentence.
using Say = std::function<void(const std::string&)>;

// What the command line says. Each value beats the files beside the target.
struct Request {
  std::string name;  // In a project; otherwise empty.
  Command target;
  std::string seeds;  // A folder or a file; "-" or empty for none.
  std::filesystem::path out;
  std::vector<std::string> dictionaries;
  std::optional<int64_t> timeout_ms;
  std::optional<int64_t> memory_mb;  // Resident; 0 for no limit.
};

struct Harness {
  // Absolute, but with links left alone, because a program may act on the name that it is run by.
  std::filesystem::path program;
  std::vector<std::string> arguments;
  std::vector<std::filesystem::path> seeds;  // They last as long as any copy of this.
  std::vector<std::string> dictionaries;
  std::optional<int64_t> timeout_ms;
  std::optional<int64_t> memory_mb;
  std::map<std::string, std::string> variables;  // For each run of any of its builds.
};

// Writes nothing in `request.out`. Throws Error if a file that it needs is absent or unusable.
Harness prepare(const Request& request, const Say& say);

}  // namespace adarare::harness
