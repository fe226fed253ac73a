#include "libadarare/sanitize/candidates.h"

#include <deque>
#include <map>
#include <set>

#include "libadarare/support/files.h"
#include "libadarare/support/scratch_folder.h"
#include "tests/harness/allocations.h"
#include "tests/harness/catch.h"

namespace adarare::sanitize {
namespace {

using exec::as_bytes;

void offer(Candidates& candidates, std::string_view input, uint64_t edges, exec::SeedId seed = 0) {
  candidates.offer(as_bytes(input),
                   {.input = {.origin = {.seed = seed}}, .edge_set = Random(edges).next()});
}

std::vector<std::string> take_all(Candidates& candidates, size_t most = SIZE_MAX) {
  std::vector<std::string> taken;
  while (!candidates.is_empty() && taken.size() < most) taken.emplace_back(candidates.take().bytes);
  return taken;
}

TEST_CASE("a ring gives back what it took, in order") {
  Random random(3);
  exec::InputRing ring(5, 40);
  std::deque<std::string> expected;
  for (int step = 0; step < 5000; ++step) {
    const std::string input(1 + random.below(20), static_cast<char>(step));
    if (random.chance(0.6)) {
      const bool is_taken = ring.push(as_bytes(input), 0);
      REQUIRE((is_taken || !expected.empty()));
      if (is_taken) expected.push_back(input);
    } else if (!expected.empty()) {
      REQUIRE(exec::as_text(ring.pop().bytes) == expected.front());
      expected.pop_front();
    }
    REQUIRE(ring.is_empty() == expected.empty());
  }
}

TEST_CASE("entries go before novel mutants, and those before the others") {
  const ScratchFolder folder;
  replace_file(folder.path() / "find", "find");
  Candidates candidates({}, 1);
  offer(candidates, "first", 1);
  offer(candidates, "same edges", 1);
  offer(candidates, "other edges", 2);
  offer(candidates, "cut", 2);
  candidates.add_entry(folder.path() / "find");
  CHECK(take_all(candidates, 5) ==
        std::vector<std::string>{"find", "first", "other edges", "cut", "same edges"});
}

TEST_CASE("an entry is cut to every length, and no candidate leaves the range of sizes") {
  const ScratchFolder folder;
  replace_file(folder.path() / "find", "abcdefgh");
  Candidates candidates({.least = 2, .most = 6}, 1);
  candidates.add_entry(folder.path() / "find");
  offer(candidates, "0123456789", 1);
  offer(candidates, "0", 2);
  const std::vector<std::string> taken = take_all(candidates, 200);
  CHECK(std::set(taken.begin(), taken.end()) ==
        std::set<std::string>{"012345", "ab", "abc", "abcd", "abcde", "abcdef"});
}

TEST_CASE("an edge set that found no room is still unseen, and no offer allocates") {
  constexpr uint64_t kOffers = 5000;
  Candidates candidates({}, 1);
  const size_t allocations = testing::allocations;
  for (uint64_t edges = 1; edges <= kOffers; ++edges) offer(candidates, "flood", edges);
  const size_t made = testing::allocations - allocations;
  CHECK(made == 0);
  REQUIRE(take_all(candidates).size() < kOffers);
  offer(candidates, "seen before", 1);
  offer(candidates, "passed over", kOffers);
  CHECK(take_all(candidates) == std::vector<std::string>{"passed over", "seen before"});
}

TEST_CASE("slow mutants leave time for quick ones, and for those that are not novel") {
  const std::string large(1000, 'x');
  Candidates candidates({}, 1);
  std::map<std::string, double> seconds;
  for (uint64_t round = 1; round < 20000; ++round) {
    offer(candidates, large, 2 * round);
    offer(candidates, "quick", 2 * round + 1);
    offer(candidates, "plain", 0);
    const Candidates::Candidate candidate = candidates.take();
    const double cost = candidate.bytes == large ? 100 : 1;
    seconds[std::string(candidate.bytes)] += cost;
    candidates.judge(candidate, cost, false);
  }
  CHECK(seconds["quick"] / seconds[large] == Approx(1).epsilon(0.05));
  CHECK(seconds["plain"] / seconds[large] == Approx(0.5).epsilon(0.05));
}

TEST_CASE("a seed whose mutants repeat a known fault leaves the time to the others") {
  Candidates candidates({}, 1);
  std::map<std::string, int> checks;
  for (uint64_t round = 0; round < 4000; ++round) {
    offer(candidates, "shallow", 2 * round, 1);
    offer(candidates, "sound", 2 * round + 1, 2);
    while (!candidates.is_empty()) {
      const Candidates::Candidate candidate = candidates.take();
      ++checks[std::string(candidate.bytes)];
      candidates.judge(candidate, 0.001, candidate.bytes == "shallow");
    }
  }
  CHECK(checks["sound"] == 4000);
  CHECK(checks["shallow"] > 8);
  CHECK(checks["shallow"] < 60);
}

}  // namespace
}  // namespace adarare::sanitize
