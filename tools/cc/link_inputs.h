// What a command line of lld's asks it to read.
#pragma once

#include <filesystem>
#include <vector>

#include "libadarare/support/process.h"

namespace adarare::cc {

enum class InputKind {
  kBitcode,       // an object, or an archive with nothing else in it
  kNative,        // likewise
  kMixedArchive,  // or a thin one, which may be mixed
  kSharedLibrary,
  kOther,  // a linker script, or the value of an option
};

struct LinkInput {
  std::filesystem::path path;
  InputKind kind = InputKind::kOther;

  bool has_bitcode() const {
    return kind == InputKind::kBitcode || kind == InputKind::kMixedArchive;
  }
};

// The files among `words`, with each -l looked up as lld does it. Response files must have been
// expanded. What does not exist is left for lld to complain about.
std::vector<LinkInput> find_link_inputs(const Command& words);

// Whether afl-cc or clang put the file on the command line, rather than the user.
bool is_run_time_library(const std::filesystem::path& file);

bool links_shared_library(const Command& words);

// False for a 32-bit program, say.
bool links_for_this_machine(const Command& words);

// The value of the last -o.
std::filesystem::path link_output(const Command& words);

}  // namespace adarare::cc
