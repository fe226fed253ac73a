// The section in which the compiler leaves the program map. docs/program-map.md describes it.
// The pass plugin includes this too, so it depends on nothing.
#pragma once

#include <cstdint>
#include <string_view>

namespace adarare::binary {

inline constexpr std::string_view kMapSection = ".adarare.map";
inline constexpr std::string_view kMapMagic = "ADPM";
inline constexpr uint32_t kMapFormat = 1;

// A clone is named ORIGINAL.pcs.N, with N counting from 1 for each original.
inline constexpr std::string_view kCloneInfix = ".pcs.";

// The bits of an edge's first field. Each of the last five says that an optional field follows.
inline constexpr uint32_t kEdgeIsChoice = 1;
inline constexpr uint32_t kEdgeSkipsIds = 2;
inline constexpr uint32_t kEdgeChangesFunction = 4;
inline constexpr uint32_t kEdgeChangesFile = 8;
inline constexpr uint32_t kEdgeIsCopy = 16;
inline constexpr uint32_t kEdgeHandlesMemory = 32;

// 32-bit FNV-1a, which notices every change to a single byte.
constexpr uint32_t map_checksum(std::string_view body) {
  uint32_t hash = 2166136261U;
  for (const char byte : body) hash = (hash ^ static_cast<uint8_t>(byte)) * 16777619U;
  return hash;
}

// A difference is taken modulo 2^32, and 0, -1, 1, -2... are stored as 0, 1, 2, 3...
constexpr uint32_t to_step(uint32_t from, uint32_t to) {
  const uint32_t difference = to - from;
  return (difference << 1) ^ (0 - (difference >> 31));
}

constexpr uint32_t after_step(uint32_t from, uint32_t step) {
  return from + ((step >> 1) ^ (0 - (step & 1)));
}

}  // namespace adarare::binary
