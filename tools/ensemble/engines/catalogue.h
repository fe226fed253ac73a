// Which engines can fuzz a given target on this machine.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tools/ensemble/engines/instance.h"

namespace adarare::engines {

// What every engine of a campaign is told.
struct Job {
  std::filesystem::path target;             // bin/TARGET, or a lone binary
  std::vector<std::string> arguments;       // @@ stands for the input's file
  std::vector<std::string> dictionaries;    // each as afl-fuzz takes it after -x
  std::chrono::milliseconds timeout{1000};  // for one execution
  bool may_tighten_timeout = false;         // afl-fuzz then chooses a limit from its seeds' times.
  uint64_t memory_limit_mb = 2048;          // resident, for each process of the target; 0 for none
  // An instance is wedged after this long, plus a few timeouts, without an execution.
  std::chrono::milliseconds patience{60'000};
  std::map<std::string, std::string> variables;  // for every run of the target
  std::optional<size_t> max_len;                 // of an input
};

struct LeftOut {
  std::string name;
  std::string reason;  // A clause for the user, with the cure.
};

struct Catalogue {
  std::vector<std::unique_ptr<Engine>> engines;
  std::vector<LeftOut> left_out;
  std::vector<std::string> notes;  // Lines to show once, such as what is assumed of the machine.
};

// Each of `wanted` is the name of an installed engine or the path of a description file; none means
// every installed engine. Throws Error for an unknown name, a bad description or a missing target.
Catalogue load_catalogue(const Job& job, const std::vector<std::string>& wanted);

}  // namespace adarare::engines
