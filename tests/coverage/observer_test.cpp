#include "libadarare/coverage/observer.h"

#include <set>

#include "libadarare/support/random.h"
#include "tests/harness/catch.h"

namespace adarare::coverage {
namespace {

TEST_CASE("the cover prefers small seeds and drops one that is no longer needed") {
  MinimalCover cover;
  cover.offer(0, 100, {1, 2});
  cover.offer(1, 200, {1, 2});
  CHECK(cover.contains(0));
  CHECK_FALSE(cover.contains(1));
  cover.offer(2, 10, {1, 2, 3});
  CHECK(cover.size() == 1);
  CHECK(cover.edges_of(0).empty());
}

TEST_CASE("the cover hits every edge that was offered") {
  Random random(5);
  MinimalCover cover;
  std::set<exec::EdgeId> offered;
  for (SeedId seed = 0; seed < 200; ++seed) {
    std::set<exec::EdgeId> edges;
    for (int i = 0; i < 10; ++i) edges.insert(random.below(150));
    offered.insert(edges.begin(), edges.end());
    cover.offer(seed, random.below(1000), {edges.begin(), edges.end()});
  }
  std::set<exec::EdgeId> covered;
  for (SeedId seed = 0; seed < 200; ++seed) {
    if (!cover.contains(seed)) continue;
    for (const exec::EdgeId edge : cover.edges_of(seed)) covered.insert(edge);
  }
  CHECK(covered == offered);
  CHECK(cover.size() < 60);
}

TEST_CASE("a seed's rarity is relative to the 90th percentile of those that are known") {
  Seeds seeds;
  for (int i = 1; i <= 11; ++i) seeds[seeds.add(std::to_string(i), {})].add_rarity(i);
  const SeedId unknown = seeds.add("unknown", {});
  seeds.refresh_percentile();
  CHECK(seeds.relative_rarity(4) == 0.5);
  CHECK(seeds.relative_rarity(unknown) == 0);
  seeds[4].add_rarity(3);
  CHECK(seeds.relative_rarity(4) == 0.4);
}

TEST_CASE("a trimmed and renamed seed is recognised after a resume") {
  Observer before;
  const SeedId id = before.add_seed("id:000007", "padded seed");
  before.profile_seed(id, std::vector<uint8_t>{0, 1, 1});
  before.start_turn(id, "seed");

  Observer after(before.save());
  const SeedId stranger = after.add_seed("id:000000", "other");
  const SeedId same = after.add_seed("id:000001", "seed");
  CHECK(after.seeds()[same] == before.seeds()[id]);
  CHECK(after.cover().contains(same));
  CHECK_FALSE(after.seeds()[stranger].fuzzed);
}

}  // namespace
}  // namespace adarare::coverage
