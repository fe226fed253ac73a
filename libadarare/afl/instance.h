// The afl-fuzz process that has loaded the library, as its command line and environment show it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace adarare::afl {

struct Instance {
  std::filesystem::path folder;
  std::optional<std::filesystem::path> target;
  std::optional<std::filesystem::path> cmplog;  // what follows -c
  std::vector<std::string> dictionaries;        // what follows each -x
  bool resuming = false;
  bool custom_mutators_only = false;
  bool has_other_mutators = false;
};

// Meaningful only during afl_custom_init. Nothing in afl-showmap or afl-tmin, which load custom
// mutators too.
std::optional<Instance> current_instance();

}  // namespace adarare::afl
