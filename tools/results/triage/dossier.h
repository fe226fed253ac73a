// What is handed over with a bug: its minimised input, the report of that input, a command that
// repeats it, and a Markdown file with all of these.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>

#include "tools/results/triage/history.h"

namespace adarare::triage {

// The files in OUT/bugs/. The inputs have a folder of their own, to be given to `adarare replay`.
class BugFiles {
 public:
  explicit BugFiles(const std::filesystem::path& out) : folder_(out / kBugsFolder) {}

  std::filesystem::path markdown(const Bug& bug) const { return folder_ / (bug.id + ".md"); }
  std::filesystem::path input(const Bug& bug, const std::filesystem::path& extension) const {
    return folder_ / "inputs" / (bug.id + extension.string());
  }
  // OUT may have been spelt differently then. Empty if the bug has none.
  std::filesystem::path stored_input(const Bug& bug) const {
    if (bug.minimized.empty()) return {};
    return input(bug, std::filesystem::path(bug.minimized).extension());
  }

 private:
  std::filesystem::path folder_;
};

// Fills in the fields that depend on the example, and writes the files. If they cannot be written
// it returns the reason, and the bug is complete without them.
std::string complete_dossier(Bug& bug, const Trial& example, Judge& judge, const BugFiles& files,
                             std::chrono::duration<double> time_to_minimize);

// A report for someone who has the target's source and an ordinary clang, and nothing of ours.
std::string bug_markdown(const Bug& bug, const std::string& input, const Verdict& verdict);

}  // namespace adarare::triage
