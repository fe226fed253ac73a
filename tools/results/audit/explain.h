#pragma once

#include <string>

#include "tools/results/audit/recompute.h"

namespace adarare::log_audit {

// What the window did, what it earned, and why the next arm was chosen.
std::string explain(const Moment& moment);

}  // namespace adarare::log_audit
