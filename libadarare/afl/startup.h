#pragma once

#include <cstdint>
#include <memory>

#include "libadarare/afl/session.h"

namespace adarare::afl {

struct Roles {
  std::unique_ptr<Steering> steering;  // never null
  Session* controller = nullptr;       // within `steering`, if there is one
};

// Reads the settings, the tokens and what an earlier run left. Throws Error for what must stop the
// run. A bad setting or dictionary does so before any file is changed.
Roles take_roles(uint32_t afl_seed);

}  // namespace adarare::afl
