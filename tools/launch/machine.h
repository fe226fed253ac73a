// afl-fuzz refuses to start on a machine that is not tuned for it, and a container cannot be tuned.
// This finds which of AFL++'s own variables let it go on. It only reads.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "libadarare/support/process.h"

namespace adarare::launch {

struct Assumption {
  std::string variable;  // To be set to 1.
  std::string reason;
};

struct Machine {
  std::filesystem::path root = "/";  // Holds proc/ and sys/.
  // Whether the user gave that variable.
  std::function<bool(const std::string&)> user_set = [](const std::string& name) {
    return !get_variable(name).empty();
  };
  bool user_chose_core = false;  // With -b.
};

// Leaves out whatever the user has already decided.
std::vector<Assumption> assumptions_for(const Machine& machine);

}  // namespace adarare::launch
