// Given -c, some releases of afl-fuzz run the CmpLog binary in place of the target as well.
#pragma once

#include <optional>
#include <string>

#include "libadarare/afl/invocation.h"

namespace adarare::afl {

// A warning, if this process's fork servers show the swap. They must have been started.
std::optional<std::string> detect_cmplog_swap(const Invocation& invocation);

}  // namespace adarare::afl
