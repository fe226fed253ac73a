// The section in which the compiler leaves the line table. docs/program-map.md describes it.
// The pass plugin includes this too, so it depends on nothing.
#pragma once

#include <cstdint>
#include <string_view>

namespace adarare::binary {

inline constexpr std::string_view kLineSection = ".adarare.lines";
inline constexpr std::string_view kLineMagic = "ADLN";
inline constexpr uint32_t kLineFormat = 1;

// The bits of the table's first field. Each says that it may not show all the code that runs.
inline constexpr uint32_t kSomeCodeHasNoLines = 1;
inline constexpr uint32_t kProgramLoadsLibraries = 2;

// The bits of a block's first field. Each of the last three says that an optional field follows.
inline constexpr uint32_t kBlockDominatesNext = 1;
inline constexpr uint32_t kBlockFollowsPrevious = 2;
inline constexpr uint32_t kBlockHasId = 4;
inline constexpr uint32_t kBlockCompares = 8;
inline constexpr uint32_t kBlockCalls = 16;

}  // namespace adarare::binary
