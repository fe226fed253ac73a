#include <cstring>

#include "libadarare/stages/focus.h"
#include "tests/harness/allocations.h"
#include "tests/harness/catch.h"
#include "tests/search/simulation.h"

namespace adarare::engine {
namespace {

using stages::Focus;
using stages::Tuner;

std::vector<ComparisonSite> sites_of_every_kind() {
  std::vector<ComparisonSite> sites;
  for (uint8_t kind = 0; kind < 6; ++kind) {
    for (const uint8_t width : {1, 2, 4, 8}) {
      sites.push_back({ComparisonKind(kind), width, width == 2, width == 4});
      if (sites.back().kind == ComparisonKind::kSwitch) {
        sites.back().cases = {0, 1, 7, 9, 33, 90, 200, 255};
      }
    }
  }
  return sites;
}

TEST_CASE("no input is empty or too long, whatever the target writes in its log") {
  const size_t max_size = GENERATE(1, 3, 40, 4096);
  const std::vector<ComparisonSite> sites = sites_of_every_kind();
  Random random(max_size);
  const Program vandal = [&](Run& run) {
    for (SiteId site = 0; site < 16; ++site) {
      if (random.chance(0.8)) run.record(site, run.little(site % 5, site % 9), random.below(3));
    }
    for (SiteId site = 16; site < sites.size(); ++site) {
      run.equal(site, run.text(site % 3, random.below(33)), std::string(random.below(33), 'k'));
    }
    if (random.chance(0.05)) {
      run.log().integers[0] = {static_cast<SiteId>(random.below(40)), 0, random.next(), 1ULL << 63};
      run.log().bytes[0].left_size = random.next();
      run.log().bytes[1].site = random.next();
    }
    if (random.chance(0.01)) run.hit(random.below(256));
  };
  Simulation simulation({.comparisons = table_of(sites)}, vandal, {"", "a", "12345 some text"});
  simulation.max_size = max_size;
  size_t least = max_size;
  size_t most = 0;
  for (int i = 0; i < 6000; ++i) {
    const size_t size = simulation.step().size();
    least = std::min(least, size);
    most = std::max(most, size);
  }
  CHECK(least == 1);
  CHECK(most <= max_size);
}

TEST_CASE("between finds the search allocates nothing") {
  const Program program = [](Run& run) {
    for (SiteId site = 0; site < 16; ++site) run.record(site, run.byte(site) | 256, site);
  };
  Simulation simulation({.comparisons = table_of(sites_of_every_kind())}, program,
                        {std::string(100, '\4')});
  simulation.step();
  const size_t before = testing::allocations;
  for (int i = 0; i < 6000; ++i) simulation.step();
  const size_t after = testing::allocations;
  CHECK(after == before);
}

TEST_CASE("a seed whose file has gone does not stop the search") {
  Simulation simulation({}, [](Run& run) { run.hit(run.byte(0) == 0x7f ? 9 : 0); }, {"abc"});
  simulation.step();
  std::filesystem::remove(simulation.folder.path() / "0");
  CHECK(simulation.reaches(9, 20000));
}

TEST_CASE("the frontier turns to the seed whose edge is rarely reached") {
  // Nearly every mutant of the second seed keeps its edge, and none of the third does.
  const std::string fragile = "0123456789";
  const Program program = [&](Run& run) {
    if (run.text(0, 11) == fragile + '\0') run.hit(2);
    if (run.byte(50) != 0) run.hit(1);
  };
  const auto mutants_by_seed = [&](bool follows_frontier) {
    Simulation simulation({{{"AFL_ADARARE_FRONTIER", follows_frontier ? "1" : "0"}}}, program,
                          {"-", std::string(300, 'x'), fragile});
    std::array<int, 3> mutants{};
    for (int i = 0; i < 40000; ++i) {
      simulation.step();
      ++mutants.at(simulation.origin.seed.value_or(0));
    }
    return mutants;
  };
  const auto followed = mutants_by_seed(true);
  CHECK(followed[2] > 1.15 * followed[1]);
  CHECK(mutants_by_seed(false) == std::array{39998, 1, 1});
}

TEST_CASE("the focus finds what follows a change in a large seed") {
  const Program program = [](Run& run) {
    if (run.byte(2000) == 0 || run.byte(2999) != 1) return;
    for (size_t i = 1; i <= 8 && run.byte(2000 + i - 1) != 0; ++i) run.hit(i);
    for (size_t i = 1; i <= 8; ++i) run.hit(8 * i + 1 + run.byte(2000 + i) % 8);
  };
  constexpr size_t kEdges = 73;
  const auto edges_missed = [&](bool focuses) {
    size_t missed = 0;
    for (uint64_t trial = 0; trial < 8; ++trial) {
      Simulation simulation({{{"AFL_ADARARE_FOCUS", focuses ? "1" : "0"}}}, program,
                            {std::string(2999, '\0') + '\1'}, trial);
      REQUIRE(simulation.reaches(1, 100000));
      for (int i = 0; i < 4000; ++i) simulation.step();
      missed += kEdges - simulation.edges();
    }
    return missed;
  };
  CHECK(5 * edges_missed(true) < edges_missed(false));
}

TEST_CASE("a focus lies around what changed, and within the input") {
  Random random(2);
  const auto offsets = [&](const std::string& seed, const std::string& parent, size_t size) {
    const std::vector<uint8_t> after(seed.begin(), seed.end());
    const std::vector<uint8_t> before(parent.begin(), parent.end());
    const Focus focus(after, before, random);
    std::set<size_t> found;
    for (int i = 0; i < 100 && !focus.empty(); ++i)
      found.insert(focus.pick(random, 8, size).offset);
    return found;
  };
  const std::string dots(20, '.');
  CHECK(offsets(dots, dots, 20).empty());
  CHECK(offsets("x" + dots + "y" + dots, "a" + dots + "b" + dots, 42) == std::set<size_t>{0, 19});
  CHECK(offsets(dots + "inserted text" + dots, dots + dots, 53) == std::set<size_t>{18, 30});
  CHECK(offsets(dots + "x", dots, 21) == std::set<size_t>{13});
  CHECK(offsets(dots + "x", dots, 3) == std::set<size_t>{0});
}

TEST_CASE("the tuner settles on what pays, and follows a change") {
  Tuner tuner(true);
  Random random(3);
  for (const Tuner::Choice best :
       {Tuner::Choice{mutate::Group::kText, 0}, Tuner::Choice{mutate::Group::kBlocks, 4}}) {
    int right = 0;
    for (int burst = 0; burst < 20000; ++burst) {
      const Tuner::Choice choice = tuner.pick(random, {.has_text = true}, 0);
      const int matches = int{choice.group == best.group} + int{choice.scale == best.scale};
      tuner.spend(choice, 0.002);
      if (random.chance(0.005 * std::pow(4, matches))) tuner.earn(choice, 1);
      right += burst >= 15000 && matches == 2 ? 1 : 0;
    }
    CHECK(right > 2500);  // of 5,000; an even choice would have 139
  }
}

TEST_CASE("the tuner keeps to the operators that the arm allows") {
  using enum mutate::Group;
  const Tuner tuner(true);
  Random random(4);
  const auto groups = [&](schedule::Operators operators) {
    std::set<mutate::Group> picked;
    for (int i = 0; i < 1000; ++i) picked.insert(tuner.pick(random, {operators, true}, 0).group);
    return picked;
  };
  CHECK(groups(schedule::Operators::kBytes) == std::set{kMixed, kValues, kBlocks});
  CHECK(groups(schedule::Operators::kStructure) == std::set{kBlocks, kSplices, kTokens, kText});
}

TEST_CASE("the tuner keeps text operators from binary seeds") {
  const Tuner tuner(GENERATE(false, true));
  Random random(4);
  for (int i = 0; i < 1000; ++i) REQUIRE(tuner.pick(random, {}, 0).group != mutate::Group::kText);
}

}  // namespace
}  // namespace adarare::engine
