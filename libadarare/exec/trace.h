// One execution's coverage map: a hit count for each edge.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "libadarare/exec/scan.h"

namespace adarare::exec {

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

// Calls visit(edge, count) for every edge that was hit, in order.
template <typename Visit>
void for_each_hit(const Scanner& scanner, Trace trace, Visit visit) {
  // A batch is still in the first-level cache when its hits are visited.
  std::array<HitLine, 128> lines;
  size_t done = 0;
  while (trace.size() - done >= kLineSize) {
    const size_t size = std::min(lines.size(), (trace.size() - done) / kLineSize) * kLineSize;
    const size_t count = scanner.find(&trace[done], size, lines.data());
    for (const HitLine& line : std::span(lines).first(count)) {
      for (uint64_t hits = line.hits; hits != 0; hits &= hits - 1) {
        const size_t edge = done + line.start + std::countr_zero(hits);
        visit(static_cast<EdgeId>(edge), trace[edge]);
      }
    }
    done += size;
  }
  for (size_t edge = done; edge < trace.size(); ++edge) {
    if (trace[edge] != 0) visit(static_cast<EdgeId>(edge), trace[edge]);
  }
}

template <typename Visit>
void for_each_hit(Trace trace, Visit visit) {
  for_each_hit(usable_scanners().back(), trace, std::move(visit));
}

inline std::vector<EdgeId> hit_edges(Trace trace) {
  std::vector<EdgeId> edges;
  for_each_hit(trace, [&](EdgeId edge, uint8_t) { edges.push_back(edge); });
  return edges;
}

}  // namespace adarare::exec
