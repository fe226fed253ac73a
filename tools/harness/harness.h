// A target as the user's files describe it: the program, its seeds, its dictionaries and its
// limits. `fuzz`, `ensemble`, `project` and the gate all start from a Harness, so they agree.
// The files are those of OSS-Fuzz, beside the program: options_file.h reads TARGET.options, and
// seeds.h unpacks TARGET_seed_corpus.zip. docs/harnesses.md says what each means.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libadarare/support/process.h"

namespace adarare::harness {

class SeedFolder;

// Tells the user one sentence.
using Say = std::function<void(const std::string&)>;

// What the command line says. Each value beats the files beside the target.
struct Request {
  std::string name;  // In a project; otherwise empty.
  Command target;
  std::string seeds;  // A folder or a file; empty for the harness's own; "-" for none at all.
  std::filesystem::path out;
  std::vector<std::string> dictionaries;
  std::optional<int64_t> timeout_ms;
  std::optional<int64_t> memory_mb;  // Resident; 0 for no limit.
  // These two are for afl-fuzz alone, which has -G, and no limit on resident memory.
  bool has_max_len = false;
  bool can_limit_memory = true;
};

struct Harness {
  // Absolute, but with links left alone, because a program may act on the name that it is run by.
  std::filesystem::path program;
  std::vector<std::string> arguments;
  // They last as long as any copy of this. There is at least one, unless none is asked for or `out`
  // is an ensemble with a corpus.
  std::vector<std::filesystem::path> seeds;
  std::vector<std::string> dictionaries;
  std::optional<int64_t> timeout_ms;
  std::optional<int64_t> memory_mb;
  // For each run of any of its builds. A sanitizer's options end with those of the user's variable.
  std::map<std::string, std::string> variables;
  std::optional<size_t> max_len;  // No run may get more bytes, and no seed has more.
  bool is_timeout_from_file = false;
  std::shared_ptr<SeedFolder> copies;  // Null if every seed is a file of the user's.
};

// bin/TARGET for bin/FAMILY/TARGET; nothing for a program that is no family's build.
std::optional<std::filesystem::path> main_build_of(const std::filesystem::path& program);

// Writes nothing in `request.out`. Throws Error if a file that it needs is absent or unusable.
Harness prepare(const Request& request, const Say& say);

}  // namespace adarare::harness
