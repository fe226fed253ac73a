// The section in which the compiler leaves a program's tokens. docs/compiler.md describes it.
// The pass plugin includes this too, so it depends on nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace adarare::binary {

inline constexpr std::string_view kTokenSection = ".adarare.tokens";
inline constexpr std::string_view kTokenMagic = "ADTK";
inline constexpr uint32_t kTokenFormat = 1;
inline constexpr size_t kLongestToken = 128;

}  // namespace adarare::binary
