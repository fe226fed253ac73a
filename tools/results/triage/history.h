// Groups replayed inputs into bugs, and works out what has become of the bugs known before.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "tools/results/campaign/saved_inputs.h"
#include "tools/results/triage/judge.h"
#include "tools/results/triage/stored.h"

namespace adarare::triage {

enum class Origin : uint8_t { kCrashes, kHangs, kMinimized };

struct Trial {
  campaign::SavedInput input;
  Origin origin = Origin::kCrashes;
  std::string harness;               // Empty outside a project.
  uint64_t hash = 0;                 // trial_key()
  const Verdict* verdict = nullptr;  // Shared by inputs with the same key.
};

// The same bytes on two harnesses are two trials.
uint64_t trial_key(const std::string& harness, uint64_t content_hash);

// What this triage could see of one target.
struct Viewpoint {
  std::set<std::string> sanitizers;
  uint64_t program_hash = 0;
};

struct Outlook {
  size_t frames = 1;
  std::map<std::string, Viewpoint> viewpoints;   // Of each harness that has trials.
  std::map<std::string, std::string> unchecked;  // Why each of the others could not be run.
};

struct Grouping {
  Findings findings;
  // For each of the bugs, the input that shows it best; null if none shows it now.
  std::vector<const Trial*> examples;
};

// Every known bug is in the result: under its own id, or among another's `earlier_ids`. `trials`
// come the earliest first. Those of a bug's fields that depend on its example are left as they
// were.
Grouping group_trials(const std::vector<Trial>& trials, const std::vector<Bug>& known,
                      const Outlook& outlook);

}  // namespace adarare::triage
