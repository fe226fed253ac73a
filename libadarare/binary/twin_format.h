// The section in which the compiler leaves a program's twin. docs/sanitizers.md describes it.
// The pass plugin includes this too, so it depends on nothing.
#pragma once

#include <cstdint>
#include <string_view>

namespace adarare::binary {

inline constexpr std::string_view kTwinSection = ".adarare.twin";
inline constexpr std::string_view kTwinMagic = "ADTW";
inline constexpr uint32_t kTwinFormat = 1;

}  // namespace adarare::binary
