// All that a run of the gate found out, from which come its exit status and every report.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "tools/results/gate/baseline.h"

namespace adarare::gate {

enum class Standing : uint8_t {
  kFails,
  kUnproven,  // This run could not show that it is a bug now.
  kAccepted,
};

// A bug that is open or back.
struct Finding {
  triage::Bug bug;
  Standing standing = Standing::kFails;
  std::string why;      // "new", "back", "accepted", or what is unproven.
  std::string dossier;  // Its Markdown, or else its report.
};

struct HarnessOutcome {
  std::string name;  // Empty outside a project.
  std::filesystem::path program;
  std::vector<std::string> problems;  // Each is a reason not to trust the run.
  std::vector<std::string> notes;
  std::string not_fuzzed;  // Why, if that is no problem.
  uint64_t replayed = 0;

  std::string title() const;
  bool reaches(const triage::Bug& bug) const;
};

struct Outcome {
  std::vector<HarnessOutcome> harnesses;
  std::vector<Finding> findings;
  std::vector<std::string> problems;  // Those of no one harness.
  std::vector<std::string> notes;
  double seconds = 0;

  size_t count(Standing standing) const;
  // Each harness's with its title in front.
  std::vector<std::string> all_problems() const;
  std::vector<std::string> all_notes() const;
};

// Adds the bugs, and what must be said of the triage.
void weigh(const triage::Findings& findings, const Baseline& baseline, Outcome& outcome);

// For a terminal or a job's log. It ends with the verdict.
std::string outcome_text(const Outcome& outcome, const std::string& baseline_file);

}  // namespace adarare::gate
