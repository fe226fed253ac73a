// The accepted bugs, in a text file that people edit and commit. docs/ci.md describes it.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "tools/results/triage/stored.h"

namespace adarare::gate {

class Baseline {
 public:
  Baseline() = default;
  // Throws Error if the file is absent or malformed.
  explicit Baseline(const std::filesystem::path& file);

  // Under its id, or one that it had or would get now.
  bool names(const triage::Bug& bug) const;

  // A line that was left behind after a fix does not accept the bug's return.
  bool accepts(const triage::Bug& bug) const;

  // Keeps the comments, and the order of the lines that are there.
  void add(const triage::Bug& bug);

  void write(const std::filesystem::path& file) const;

 private:
  std::vector<std::string> lines_ = {
      "# Bugs that do not fail `adarare --fail-on-new-bug`: an id and a description a line.", ""};
  std::string line_end_ = "\n";
  std::map<std::string, bool> may_be_back_;  // By id.
};

// The line that accepts the bug. It holds no path of this machine.
std::string baseline_line(const triage::Bug& bug);

}  // namespace adarare::gate
