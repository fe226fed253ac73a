// The afl-fuzz process that has loaded the library, as its command line and environment show it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "libadarare/afl/programs/command_line.h"

namespace adarare::afl {

struct Invocation {
  FuzzArguments arguments;
  std::filesystem::path folder;
  std::optional<std::filesystem::path> target;
  std::optional<std::filesystem::path> cmplog;  // what follows -c
  std::vector<std::string> dictionaries;        // what follows each -x
  bool resuming = false;
  bool custom_mutators_only = false;
  bool explores_crashes = false;    // -C
  bool is_meant_to_repeat = false;  // it has a fixed seed and a number of executions: -s and -E
  bool has_frameshift = false;
  bool lists_us_first = false;  // among its custom mutators
};

// Meaningful only during afl_custom_init. Nothing in afl-showmap or afl-tmin, which load custom
// mutators too.
std::optional<Invocation> current_invocation();

// These are meaningful only after every afl_custom_init.
bool has_another_mutator();
// One that only trims or post-processes does not.
bool another_mutator_makes_inputs();
// One that post-processes, sends or follows every input.
bool another_mutator_sees_every_input();

}  // namespace adarare::afl
