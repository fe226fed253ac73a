// Looks at what AdaRare depends on. Only a temporary folder is written to.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace adarare::doctor {

enum class Level : uint8_t { kOk, kNote, kProblem };

struct Check {
  std::string subject;
  Level level = Level::kOk;
  std::string text;  // for a problem, the cure too
};

struct Diagnosis {
  std::optional<std::string> afl_fuzz;
  std::optional<std::string> afl_version;
  std::optional<bool> patched;
  std::optional<int> llvm;
  std::optional<std::string> plugin;  // the one that matches
  std::vector<Check> checks;
};

Diagnosis diagnose();

}  // namespace adarare::doctor
