#pragma once

#include <cstdint>

#include "libadarare/exec/trace.h"
#include "runtime/batch_format.h"

namespace adarare::exec {

// Of the edges that were hit, however often. The runtime gives the same for a run in a batch.
inline uint64_t hash_edge_set(Trace trace) {
  uint64_t hash = 0;
  uint32_t line = 0;
  uint64_t hits = 0;
  for_each_hit(trace, [&](EdgeId edge, uint8_t) {
    if (hits != 0 && edge / kLineSize != line) hash += hash_hit_line(line, std::exchange(hits, 0));
    line = edge / kLineSize;
    hits |= uint64_t{1} << edge % kLineSize;
  });
  return hits == 0 ? hash : hash + hash_hit_line(line, hits);
}

}  // namespace adarare::exec
