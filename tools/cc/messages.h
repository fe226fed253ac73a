#pragma once

#include <fmt/core.h>

#include <string_view>

namespace adarare::cc {

// One line on standard error. `level` is "note", "warning" or "error".
inline void tell_user(std::string_view level, std::string_view text) {
  fmt::print(stderr, "adarare-clang-lto: {}: {}\n", level, text);
}

}  // namespace adarare::cc
