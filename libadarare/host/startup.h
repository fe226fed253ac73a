#pragma once

#include <cstdint>
#include <memory>

#include "libadarare/host/session.h"

namespace adarare::host {

// Reads the settings, the tokens and what an earlier run left. Null if the library is to do
// nothing. Throws Error for what must stop the run, and changes no file before it knows.
std::unique_ptr<Session> start_session(uint32_t afl_seed);

}  // namespace adarare::host
