#pragma once

#include <string>

#include "tools/triage/stored.h"

namespace adarare::triage {

std::string findings_text(const Findings& findings);

}  // namespace adarare::triage
