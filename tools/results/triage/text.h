#pragma once

#include <string>

#include "tools/results/triage/stored.h"

namespace adarare::triage {

std::string findings_text(const Findings& findings);

}  // namespace adarare::triage
