#include "libadarare/coverage/edge_history.h"

#include <cmath>

namespace adarare::coverage {

EdgeHistory::EdgeHistory(const std::vector<EdgeRecord>& records) {
  for (const EdgeRecord& record : records) {
    fit(size_t{record.edge} + 1);
    buckets_[record.edge] = record.buckets;
    hits_[record.edge] = record.hits;
    edges_covered_ += record.buckets != 0 ? 1 : 0;
  }
}

void EdgeHistory::fit(size_t map_size) {
  if (map_size <= buckets_.size()) return;
  hits_.resize(map_size);
  buckets_.resize(map_size);
}

uint64_t EdgeHistory::merge(exec::Trace trace, exec::Counts counts) {
  fit(trace.size());
  uint64_t new_entries = 0;
  exec::for_each_hit(trace, [&](exec::EdgeId edge, uint8_t count) {
    const uint8_t bucket = counts == exec::Counts::kRaw ? exec::bucket_bit(count) : count;
    uint8_t& seen = buckets_[edge];
    if ((bucket & ~seen) == 0) return;
    ++new_entries;
    edges_covered_ += seen == 0 ? 1 : 0;
    seen |= bucket;
  });
  return new_entries;
}

double EdgeHistory::measure_rarity(exec::Trace trace, uint64_t weight) {
  fit(trace.size());
  double sum = 0;
  uint64_t edges = 0;
  exec::for_each_hit(trace, [&](exec::EdgeId edge, uint8_t) {
    sum += 1 / std::sqrt(1 + static_cast<double>(hits_[edge]));
    hits_[edge] += weight;
    ++edges;
  });
  return edges == 0 ? 0 : sum / static_cast<double>(edges);
}

std::vector<EdgeRecord> EdgeHistory::records() const {
  std::vector<EdgeRecord> records;
  for (exec::EdgeId edge = 0; edge < buckets_.size(); ++edge) {
    if (buckets_[edge] != 0 || hits_[edge] != 0) {
      records.push_back({edge, buckets_[edge], hits_[edge]});
    }
  }
  return records;
}

}  // namespace adarare::coverage
