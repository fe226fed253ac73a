// What the campaign has seen of each edge: which buckets, and about how many executions hit it.
#pragma once

#include <cstdint>
#include <vector>

#include "libadarare/exec/trace.h"

namespace adarare::coverage {

struct EdgeRecord {
  exec::EdgeId edge = 0;
  uint8_t buckets = 0;
  uint64_t hits = 0;

  bool operator==(const EdgeRecord&) const = default;
};

// It grows to fit the longest trace so far, so it allocates for the first and then no more.
class EdgeHistory {
 public:
  explicit EdgeHistory(const std::vector<EdgeRecord>& records = {});

  // Returns how many entries reached a bucket that they had not reached before.
  uint64_t merge(exec::Trace trace, exec::Counts counts);

  // The mean of 1/sqrt(1 + hits) over the trace's edges, before counting it as `weight` executions.
  double measure_rarity(exec::Trace trace, uint64_t weight);

  uint64_t hits(exec::EdgeId edge) const { return edge < hits_.size() ? hits_[edge] : 0; }
  uint64_t edges_covered() const { return edges_covered_; }

  // Of the edges that were ever hit.
  std::vector<EdgeRecord> records() const;

 private:
  void fit(size_t map_size);

  std::vector<uint8_t> buckets_;
  std::vector<uint64_t> hits_;
  uint64_t edges_covered_ = 0;
};

}  // namespace adarare::coverage
