// An engine's description file: see docs/engines.md.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "tools/ensemble/engines/placeholders.h"

namespace adarare::engines {

enum class Suspension {
  kLibrary,  // afl-fuzz, parked and fed by libadarare.so
  kSignal,   // SIGSTOP for the whole tree
  kAlarm,    // the same, with the program's timer held
};

// Patterns such as "queue/id:*", relative to an instance's folder. The first list that a file
// matches, in this order, says what it is.
struct Places {
  Words ignore;
  Words hangs;
  Words crashes;
  Words finds;
};

struct Description {
  std::string name;
  std::string build;
  std::string lone_binary_holds;
  Words command;
  Words options;
  Words dictionary;
  std::string input_file = "@@";
  Words no_input_file;
  std::map<std::string, std::string> environment;
  Suspension suspension = Suspension::kSignal;
  std::string steering = "none";
  std::string mutator;
  std::string ready;
  Words executions;
  Places places;
};

std::filesystem::path installed_engines();

// The engines in the folder, sorted.
std::vector<std::string> engine_names(const std::filesystem::path& folder);

// Reads the engine of that name in the folder or, if there is none, the file at that path. Throws
// Error, naming the line where there is one.
Description read_description(const std::string& name_or_path, const std::filesystem::path& folder);

}  // namespace adarare::engines
