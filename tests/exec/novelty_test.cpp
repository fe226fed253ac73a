#include "libadarare/exec/novelty.h"

#include "libadarare/exec/edge_set.h"
#include "libadarare/support/random.h"
#include "tests/harness/catch.h"

extern "C" {
#include "runtime/map_scan.h"
}

namespace adarare::exec {
namespace {

TEST_CASE("the runtime's scan and the library agree on what is news, and on the set of edges") {
  const bool has_avx2 = GENERATE(false, true) && usable_scanners().back().name == "avx2";
  Random random(5);
  for (int trial = 0; trial < 2000; ++trial) {
    const auto lines = static_cast<uint32_t>(1 + random.below(20));
    std::vector<uint8_t> counts(lines * kLineSize);
    std::vector<uint8_t> seen(counts.size());
    for (uint64_t hits = random.below(6); hits > 0; --hits) {
      const size_t edge = random.below(counts.size());
      counts[edge] = random.below(random.chance(0.5) ? 256 : 20);
      seen[edge] = random.chance(0.8) ? bucket_bit(counts[edge]) : ~bucket_bit(counts[edge]);
    }
    const Map map = {counts.data(), seen.data(), lines, has_avx2};
    std::vector<uint32_t> hit(lines);
    const uint32_t count = adarare_list_hit_lines(&map, hit.data());
    REQUIRE(adarare_has_news(&map, hit.data(), count) ==
            Novelty(seen).is_new(Outcome::kOk, counts));
    REQUIRE(adarare_hash_edge_set(&map, hit.data(), count) == hash_edge_set(counts));
    adarare_clear_lines(&map, hit.data(), count);
    REQUIRE(hit_edges(counts).empty());
  }
}

TEST_CASE("news is old once afl-fuzz has seen it too, whether it left counts or buckets") {
  std::vector<uint8_t> seen(4);
  Novelty novelty(seen);
  const std::vector<uint8_t> ours = {0, 3, 5, 0};
  const auto theirs = GENERATE(std::vector<uint8_t>{0, 3, 5, 0}, std::vector<uint8_t>{0, 4, 8, 0});
  novelty.settle(Outcome::kOk, ours, {.trace = theirs});
  CHECK(seen == std::vector<uint8_t>{0, 4, 8, 0});
}

TEST_CASE("what only our copy shows stays news for three handovers") {
  std::vector<uint8_t> seen(4);
  Novelty novelty(seen);
  const std::vector<uint8_t> ours = {0, 1, 1, 0};
  const std::vector<uint8_t> theirs = {0, 1, 0, 0};
  for (int handover = 0; handover < 3; ++handover) {
    CHECK(novelty.is_new(Outcome::kOk, ours));
    novelty.settle(Outcome::kOk, ours, {.trace = theirs});
  }
  CHECK_FALSE(novelty.is_new(Outcome::kOk, ours));
}

TEST_CASE("a failure is news until afl-fuzz has had one that hits and misses the same edges") {
  std::vector<uint8_t> seen(4);
  Novelty novelty(seen);
  const std::vector<uint8_t> first = {0, 1, 1, 0};
  novelty.settle(Outcome::kCrashed, first, {.outcome = Outcome::kOk});
  CHECK(novelty.is_new(Outcome::kCrashed, first));
  novelty.settle(Outcome::kCrashed, first, {.outcome = Outcome::kCrashed});
  CHECK_FALSE(novelty.is_new(Outcome::kCrashed, std::vector<uint8_t>{0, 9, 1, 0}));
  CHECK(novelty.is_new(Outcome::kCrashed, std::vector<uint8_t>{0, 1, 0, 0}));
  CHECK(novelty.is_new(Outcome::kCrashed, std::vector<uint8_t>{0, 1, 1, 1}));
  CHECK(novelty.is_new(Outcome::kTimedOut, first));
}

}  // namespace
}  // namespace adarare::exec
