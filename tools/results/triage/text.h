// Bugs as a terminal shows them.
#pragma once

#include <string>

#include "tools/results/triage/stored.h"

namespace adarare::triage {

std::string findings_text(const Findings& findings);

// "WRITE of 4 bytes".
std::string access_text(const Access& access);

// "30 fixed, 9 hang".
std::string tally_text(const Tally& tally);

// Numbered lines, with a mark at the place.
std::string source_text(const Failure& failure);

}  // namespace adarare::triage
