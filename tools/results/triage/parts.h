// The targets of an output folder: a project's harnesses, or else its one target.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tools/results/campaign/campaign.h"
#include "tools/results/triage/subject.h"

namespace adarare::triage {

struct Part {
  std::string name;                            // Empty outside a project.
  std::optional<campaign::Campaign> campaign;  // Nothing if it has never been fuzzed.
  // Throws Error if it cannot be run. In a project it is called only if there is something to
  // replay, and the error's text is a phrase such as "its program is gone".
  std::function<std::vector<Subject>()> subjects;
};

// As the folder records them. `target` replaces the program, or for a project names the folder that
// holds the programs now; it may be empty.
std::vector<Part> recorded_parts(const campaign::Campaign& campaign, const Command& target,
                                 const RunOptions& options);

}  // namespace adarare::triage
