#include <cmath>

#include "libadarare/feedback/comparison_progress.h"
#include "libadarare/feedback/rarity.h"
#include "tests/harness/catch.h"

namespace adarare::feedback {
namespace {

using Map = std::vector<uint8_t>;

TEST_CASE("counts fall in the eight buckets") {
  const Map lowest = {1, 2, 3, 4, 8, 16, 32, 128};
  const Map highest = {1, 2, 3, 7, 15, 31, 127, 255};
  for (size_t bucket = 0; bucket < lowest.size(); ++bucket) {
    CHECK(exec::bucket_bit(lowest[bucket]) == 1 << bucket);
    CHECK(exec::bucket_bit(highest[bucket]) == 1 << bucket);
  }
}

TEST_CASE("a scan finds exactly the hit edges of a map of any size") {
  Random random(3);
  for (size_t size = 0; size < 300; ++size) {
    Map map(size);
    std::vector<exec::EdgeId> expected;
    for (exec::EdgeId edge = 0; edge < size; ++edge) {
      if (!random.chance(0.03)) continue;
      map[edge] = 1 + random.below(255);
      expected.push_back(edge);
    }
    REQUIRE(exec::hit_edges(map) == expected);
  }
}

TEST_CASE("only an entry that reaches a new bucket is new") {
  corpus::Edges edges;
  CHECK(edges.merge(Map{0, 1, 4}, exec::Counts::kRaw) == 2);
  CHECK(edges.merge(Map{0, 1, 7}, exec::Counts::kRaw) == 0);
  CHECK(edges.merge(Map{0, 1, 8}, exec::Counts::kBucketed) == 0);
  CHECK(edges.merge(Map{0, 1, 4, 0, 1}, exec::Counts::kBucketed) == 2);
  CHECK(edges.covered() == 3);
}

TEST_CASE("rarity falls with the executions that have hit an edge and survives a copy") {
  corpus::Edges edges;
  CHECK(edges.measure_rarity(Map{9, 0}, 15) == 1);
  CHECK(edges.measure_rarity(Map{1, 1}, 0) == (0.25 + 1) / 2);
  CHECK(edges.measure_rarity(Map{0, 0}, 1) == 0);
  Sections sections;
  edges.save(sections);
  corpus::Edges copy;
  copy.restore(sections);
  CHECK(copy.measure_rarity(Map{1}, 0) == 0.25);
}

TEST_CASE("samples stand for every execution and take their share of the time") {
  constexpr Sampler::Seconds kExecution{50e-6};
  constexpr Sampler::Seconds kScan{10e-6};
  constexpr int kExecutions = 200'000;
  Sampler sampler(1);
  double represented = 0;
  double scans = 0;
  for (int i = 0; i < kExecutions; ++i) {
    const auto weight = static_cast<double>(sampler.count_execution());
    if (weight == 0) continue;
    represented += weight;
    ++scans;
    sampler.scanned(kScan, kExecution * weight);
  }
  CHECK(represented == Approx(kExecutions).epsilon(0.001));
  CHECK(scans * kScan / (kExecutions * kExecution) == Approx(Sampler::kShareOfTime).epsilon(0.05));
}

TEST_CASE("comparison progress counts only improvements at sites seen before") {
  ComparisonProgress progress;
  progress.observe(1, 100, 1);
  progress.observe(2, 50, 2);
  CHECK(progress.finish_run() == 0);
  progress.observe(1, 90, 3);
  progress.observe(2, 70, 1);
  progress.observe(3, 0, 4);
  CHECK(progress.finish_run() == Approx(std::log(11) + 0.5 * std::log(3)));
  progress.observe(2, 50, 2);
  CHECK(progress.finish_run() == 0);
}

}  // namespace
}  // namespace adarare::feedback
