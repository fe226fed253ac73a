// One execution's coverage map: a hit count for each edge.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace adarare::coverage {

using Trace = std::span<const uint8_t>;
using EdgeId = uint32_t;

// Whether a trace holds plain counts, or one bit for the bucket that each count falls in.
enum class Counts { kRaw, kBucketed };

// The buckets are 1, 2, 3, 4-7, 8-15, 16-31, 32-127 and 128-255.
constexpr uint8_t bucket_bit(uint8_t count) {
  if (count <= 2) return count;
  if (count == 3) return 4;
  if (count < 32) return std::bit_floor(count) * 2;
  return count < 128 ? 64 : 128;
}

// Calls visit(edge, count) for every edge that was hit. Maps are mostly zero, so it tests a cache
// line at a time.
template <typename Visit>
void for_each_hit(Trace trace, Visit visit) {
  constexpr size_t kWord = sizeof(uint64_t);
  std::array<uint64_t, 8> line;
  size_t start = 0;
  for (; start + sizeof line <= trace.size(); start += sizeof line) {
    std::memcpy(line.data(), &trace[start], sizeof line);
    uint64_t any = 0;
    for (const uint64_t word : line) any |= word;
    if (any == 0) continue;
    for (size_t word = 0; word < line.size(); ++word) {
      if (line[word] == 0) continue;
      for (size_t edge = start + word * kWord; edge < start + (word + 1) * kWord; ++edge) {
        if (trace[edge] != 0) visit(static_cast<EdgeId>(edge), trace[edge]);
      }
    }
  }
  for (size_t edge = start; edge < trace.size(); ++edge) {
    if (trace[edge] != 0) visit(static_cast<EdgeId>(edge), trace[edge]);
  }
}

inline std::vector<EdgeId> hit_edges(Trace trace) {
  std::vector<EdgeId> edges;
  for_each_hit(trace, [&](EdgeId edge, uint8_t) { edges.push_back(edge); });
  return edges;
}

}  // namespace adarare::coverage
