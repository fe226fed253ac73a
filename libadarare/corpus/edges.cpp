#include "libadarare/corpus/edges.h"

#include <cmath>

#include "libadarare/support/limits.h"

namespace adarare::corpus {

void Edges::fit(size_t map_size) {
  if (map_size <= buckets_.size()) return;
  hits_.resize(map_size);
  buckets_.resize(map_size);
}

uint64_t Edges::merge(exec::Trace trace, exec::Counts counts) {
  fit(trace.size());
  uint64_t new_entries = 0;
  exec::for_each_hit(trace, [&](exec::EdgeId edge, uint8_t count) {
    const uint8_t bucket = counts == exec::Counts::kRaw ? exec::bucket_bit(count) : count;
    uint8_t& seen = buckets_[edge];
    if ((bucket & ~seen) == 0) return;
    ++new_entries;
    covered_ += seen == 0 ? 1 : 0;
    seen |= bucket;
  });
  return new_entries;
}

double Edges::measure_rarity(exec::Trace trace, uint64_t weight) {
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

void Edges::save(Sections& sections) const {
  std::vector<Row> rows;
  for (exec::EdgeId edge = 0; edge < buckets_.size(); ++edge) {
    if (buckets_[edge] != 0 || hits_[edge] != 0)
      rows.push_back({edge, buckets_[edge], hits_[edge]});
  }
  sections.put(kSection, rows);
}

void Edges::restore(const Sections& sections) {
  std::vector<Row> rows;
  sections.get(kSection, rows);
  for (const Row& row : rows) kSection.require(row.edge < kLargestMap);
  for (const Row& row : rows) {
    fit(size_t{row.edge} + 1);
    buckets_[row.edge] = row.buckets;
    hits_[row.edge] = row.hits;
    covered_ += row.buckets != 0 ? 1 : 0;
  }
}

}  // namespace adarare::corpus
