// What the campaign has seen of each edge: which buckets, and about how many executions hit it.
#pragma once

#include <cstdint>
#include <vector>

#include "libadarare/exec/trace.h"
#include "libadarare/support/archive.h"

namespace adarare::corpus {

// It grows to fit the longest trace so far, so it allocates for the first and then no more.
class Edges {
 public:
  static constexpr SectionId kSection = {"edges", 1};

  // As the checkpoint holds an edge that was ever hit.
  struct Row {
    exec::EdgeId edge = 0;
    uint8_t buckets = 0;
    uint64_t hits = 0;

    static auto fields(auto& self) { return std::tie(self.edge, self.buckets, self.hits); }
  };

  // Returns how many entries reached a bucket that they had not reached before.
  uint64_t merge(exec::Trace trace, exec::Counts counts);

  // The mean of 1/sqrt(1 + hits) over the trace's edges, before counting it as `weight` executions.
  double measure_rarity(exec::Trace trace, uint64_t weight);

  uint64_t hits(exec::EdgeId edge) const { return edge < hits_.size() ? hits_[edge] : 0; }
  bool is_covered(exec::EdgeId edge) const { return edge < buckets_.size() && buckets_[edge] != 0; }
  // By edge, a bit for each bucket that it has reached. It lasts until a longer trace is seen.
  exec::Trace buckets() const { return buckets_; }
  uint64_t covered() const { return covered_; }

  void save(Sections& sections) const;
  void restore(const Sections& sections);

 private:
  void fit(size_t map_size);

  std::vector<uint8_t> buckets_;
  std::vector<uint64_t> hits_;
  uint64_t covered_ = 0;
};

}  // namespace adarare::corpus
