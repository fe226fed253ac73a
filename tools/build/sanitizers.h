// The families that check a run for errors, and their flags.
#pragma once

#include <string>
#include <string_view>

#include "tools/build/families.h"

namespace adarare::build {

struct Sanitizer {
  std::string_view name = "none";  // as OSS-Fuzz has it in $SANITIZER
  std::string flags;
};

Sanitizer sanitizer_of(Family family);

}  // namespace adarare::build
