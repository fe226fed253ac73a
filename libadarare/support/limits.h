#pragma once

#include <cstdint>

namespace adarare {

// The entries of a coverage map. AFL++ itself refuses more.
inline constexpr uint32_t kLargestMap = 1U << 29;

}  // namespace adarare
