#include <map>

#include "libadarare/stages/best_inputs.h"
#include "libadarare/stages/size_fields.h"
#include "tests/harness/allocations.h"
#include "tests/harness/catch.h"
#include "tests/search/simulation.h"

namespace adarare::engine {
namespace {

using stages::BestInputs;

config::Environment soon_dry(config::Environment settings = {}) {
  settings.emplace("AFL_BANDIT_WINDOW_MS", "50");
  return settings;
}

TEST_CASE("the drought rises as edges stop coming, and falls when they come again") {
  control::Drought drought;
  CHECK(drought.measure(500, 1000, 5) == 0);
  CHECK(drought.measure(50, 1000, 5) == 0);
  double level = 0;
  for (int window = 0; window < 8; ++window) level = drought.measure(0, 1000, 5);
  CHECK(level > 0.99);
  for (int window = 0; window < 8; ++window) level = drought.measure(200, 1000, 5);
  CHECK(level == 0);
  CHECK(control::Drought().measure(0, 0, 0) == 0.5);
}

TEST_CASE("in a drought afl-fuzz gives up time only to the stages that have a use for it") {
  const auto inputs_of_a_turn = [](double drought, const Weights& demands) {
    TurnLength turn(std::nullopt);
    turn.set_demands(demands);
    return turn.start({.drought = drought}, 1e-5, false);
  };
  Weights demands{};
  const uint32_t usual = inputs_of_a_turn(0, demands);
  CHECK(inputs_of_a_turn(1, demands) == usual);
  // Restarts weigh as much as havoc and the solver together.
  demands[exec::kRestart] = 0.5;
  CHECK(inputs_of_a_turn(1, demands) == Approx(1.5 * usual).margin(2));
}

TEST_CASE("a restart reaches known edges by another way, which leads further") {
  // The shortcut takes every step, so that none of them shows on the way to the end.
  const Program program = [](Run& run) {
    const bool is_shortcut = run.text(0, 8) == "shortcut";
    size_t step = 0;
    while (step < 12 && (is_shortcut || run.byte(step) % 16 == 1 + step)) run.hit(++step);
    if (!is_shortcut) run.hit(step == 12 ? 99 : 50);
  };
  const std::vector<std::string> seeds = {"shortcut", std::string(12, '\0')};
  Simulation with({soon_dry()}, program, seeds);
  CHECK(with.reaches(99, 400000));
  CHECK(with.seeds() <= 3);
  Simulation without({soon_dry({{"AFL_ADARARE_RESTARTS", "0"}})}, program, seeds);
  CHECK_FALSE(without.reaches(99, 100000));
}

TEST_CASE("on a plateau no input is empty or too long, whatever gains the target claims") {
  const size_t max_size = GENERATE(1, 5, 40, 4096);
  std::vector<ComparisonSite> sites(8, {.kind = ComparisonKind::kEqual, .width = 4});
  for (const auto role : {binary::SiteRole::kIndex, binary::SiteRole::kTable}) {
    sites.push_back({.kind = ComparisonKind::kLess, .width = 8, .role = role});
  }
  Random random(max_size);
  const Program vandal = [&](Run& run) {
    for (SiteId site = 0; site < 8; ++site) run.record(site, run.little(site, 2), run.big(1, 2));
    run.record(8, run.byte(0), 200);
    for (size_t edge = 1; edge < 9 && run.byte(run.byte(2) + 4) == 7; ++edge) run.hit(edge);
    if (random.chance(0.05)) run.gain(random.below(12), random.chance(0.5) ? UINT64_MAX : 3);
  };
  Simulation simulation({soon_dry(), table_of(sites, true), GENERATE(false, true)}, vandal,
                        {"", std::string("\1\1\3\0...\7\xff\xfe", 10)});
  simulation.max_size = max_size;
  std::set<exec::Maker> makers;
  for (int i = 0; i < 12000; ++i) {
    const size_t size = simulation.step().size();
    if (size == 0 || size > max_size) FAIL(size);
    makers.insert(simulation.origin.maker);
  }
  CHECK(makers.size() == exec::kMakerNames.size() - 1);
}

TEST_CASE("the best inputs are bounded, and keeping them allocates nothing") {
  std::vector<ComparisonSite> sites(40, with_constant(ComparisonKind::kEqual, 4));
  sites.resize(80, {.kind = ComparisonKind::kLess, .width = 8, .role = binary::SiteRole::kTable});
  Tracer tracer(table_of(sites, true));
  const solver::OpenComparisons open(tracer.sites());
  BestInputs best(tracer, open, {true, true, true});
  best.refresh();
  Random random(5);
  std::vector<uint8_t> bytes(2000);
  const size_t before = testing::allocations;
  for (uint32_t round = 0; round < 80 * BestInputs::kMostGainsOfASite; ++round) {
    const SiteId site = round % 80;
    bytes[0] = site;
    Run(bytes, &tracer).gain(site, site < 40 ? 1000 - round / 80 : UINT64_MAX);
    best.keep_gains({std::span(bytes).first(1 + random.below(bytes.size()))}, {}, random);
    tracer.reset();
  }
  best.refresh();
  best.watch(std::nullopt);
  const size_t after = testing::allocations;
  CHECK(after == before);
  CHECK(std::ranges::count(tracer.channel().armed(), 0) == 80);
  CHECK(best.slots_of(stages::kData).size() <= BestInputs::kEntrySlots);
  size_t kept = 0;
  for (const std::string& input : best.inputs()) kept += input.size();
  CHECK(kept <= BestInputs::kMostBytes);
  for (SiteId site = 0; site < 40; ++site) CHECK(best.bytes(site)[0] == site);
}

TEST_CASE("a pool keeps each input whole while it has a holder") {
  corpus::InputPool pool(8, 100);
  std::map<corpus::InputPool::Id, std::string> held;
  Random random(6);
  int refused = 0;
  for (int step = 0; step < 2000; ++step) {
    const std::string input(random.below(40), static_cast<char>(step));
    if (const auto id = pool.add(exec::as_bytes(input))) {
      REQUIRE(held.emplace(*id, input).second);
    } else {
      ++refused;
      const auto gone = std::next(held.begin(), random.below(held.size()));
      pool.release(gone->first);
      held.erase(gone);
    }
    for (const auto& [id, text] : held) REQUIRE(exec::as_text(pool[id]) == text);
  }
  CHECK(refused > 100);
}

TEST_CASE("a size field follows a change within what it measures, wherever that moves it") {
  const auto repaired = [](stages::SizeField field, stages::Range part, ptrdiff_t growth) {
    std::vector<uint8_t> mutant(12 + growth);
    field.repair(mutant, part, growth);
    return std::string(exec::as_text(mutant));
  };
  using namespace std::string_literals;
  const stages::SizeField before = {.width = 2, .is_big_endian = true, .value = 255, .start = 2};
  CHECK(repaired(before, {4, 2}, 1).starts_with("\1\0"s));
  CHECK(repaired(before, {1, 2}, 1) == std::string(13, '\0'));
  const stages::SizeField after = {.offset = 10, .width = 2, .value = 8};
  CHECK(repaired(after, {2, 4}, -3) == "\0\0\0\0\0\0\0\5\0"s);
  CHECK(repaired(after, {7, 2}, 1) == std::string(13, '\0'));
}

TEST_CASE("the stages' record of an earlier release is carried on") {
  learn::YieldBandit<exec::kSolver + 1> earlier(64);
  earlier.spend(exec::kHavoc, 100);
  earlier.spend(exec::kSolver, 1);
  earlier.earn(exec::kSolver, 30);
  Sections sections;
  sections.put({"shares", 1}, earlier);
  StageShares shares;
  REQUIRE(shares.restore(sections));
  Random random(1);
  const schedule::Strategy even = {.time = {0, 1, 1}};
  int solver = 0;
  for (int burst = 0; burst < 400; ++burst) {
    const exec::Maker maker = shares.pick(even, {0, 1, 1}, random);
    shares.spend(maker, 1e-6);
    solver += maker == exec::kSolver ? 1 : 0;
  }
  CHECK(solver == 300);
}

}  // namespace
}  // namespace adarare::engine
