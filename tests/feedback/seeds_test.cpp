#include <set>

#include "libadarare/feedback/minimal_cover.h"
#include "libadarare/mutate/mutant.h"
#include "libadarare/support/random.h"
#include "tests/harness/catch.h"
#include "tests/harness/scratch_folder.h"

namespace adarare::feedback {
namespace {

struct Queue {
  SeedId add(const std::string& contents, const std::set<exec::EdgeId>& edges = {}) {
    const SeedId id = seeds.add(folder.write(std::to_string(seeds.files()), contents).c_str());
    std::vector<uint8_t> map(150);
    for (const exec::EdgeId edge : edges) map[edge] = 1;
    Signals signals;
    if (!edges.empty()) cover.profile(id, {.trace = map}, signals);
    return id;
  }

  testing::ScratchFolder folder;
  corpus::Seeds seeds{mutate::kMaxInputSize};
  MinimalCover cover{seeds};
};

TEST_CASE("the cover prefers small seeds and drops one that is no longer needed") {
  Queue queue;
  queue.add("small", {1, 2});
  queue.add("a larger one", {1, 2});
  CHECK(queue.cover.contains(0));
  CHECK_FALSE(queue.cover.contains(1));
  queue.add("a", {1, 2, 3});
  CHECK(queue.cover.size() == 1);
}

TEST_CASE("the cover hits every edge that was offered") {
  Random random(5);
  Queue queue;
  std::set<exec::EdgeId> offered;
  std::vector<std::set<exec::EdgeId>> edges(200);
  for (SeedId seed = 0; seed < edges.size(); ++seed) {
    for (int i = 0; i < 10; ++i) edges[seed].insert(random.below(150));
    offered.insert(edges[seed].begin(), edges[seed].end());
    queue.add(std::to_string(seed) + std::string(random.below(1000), ' '), edges[seed]);
  }
  std::set<exec::EdgeId> covered;
  for (SeedId seed = 0; seed < edges.size(); ++seed) {
    if (queue.cover.contains(seed)) covered.insert(edges[seed].begin(), edges[seed].end());
  }
  CHECK(covered == offered);
  CHECK(queue.cover.size() < 60);
}

TEST_CASE("a seed's rarity is relative to the 90th percentile of those that are known") {
  Queue queue;
  corpus::Seeds& seeds = queue.seeds;
  for (int i = 1; i <= 11; ++i) seeds[queue.add(std::to_string(i))].add_rarity(i);
  const SeedId unknown = queue.add("unknown");
  seeds.refresh_percentile();
  CHECK(seeds.relative_rarity(4) == 0.5);
  CHECK(seeds.relative_rarity(unknown) == 0);
  seeds[4].add_rarity(3);
  CHECK(seeds.relative_rarity(4) == 0.4);
}

TEST_CASE("seeds read back whole when they do not all fit the cache") {
  Random random(6);
  Queue queue;
  std::vector<std::string> contents;
  for (char letter = 'a'; letter <= 'z'; ++letter) {
    queue.add(contents.emplace_back(1 + random.below(300000), letter));
  }
  for (int i = 0; i < 300; ++i) {
    const SeedId seed = random.below(contents.size());
    REQUIRE((exec::as_text(queue.seeds.read(seed)) == contents[seed]));
  }
  CHECK(queue.add(contents[3]) == 3);
}

TEST_CASE("a trimmed and renamed seed is recognised after a resume") {
  Queue before;
  const SeedId id = before.add("padded seed", {1, 2});
  before.seeds.start_turn(id, std::vector<uint8_t>{'s', 'e', 'e', 'd'});
  Sections sections;
  before.seeds.save(sections);
  before.cover.save(sections);

  Queue after;
  after.seeds.restore(sections);
  CHECK_FALSE(after.seeds[id].is_usable());
  CHECK_FALSE(after.seeds[after.add("other")].fuzzed);
  CHECK(after.add("seed") == id);
  CHECK(after.seeds[id].fuzzed);
  after.cover.restore(sections);
  CHECK(after.cover.contains(id));
}

}  // namespace
}  // namespace adarare::feedback
