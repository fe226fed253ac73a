// Puzzles that random changes would need millions of executions for. Each starts from zeros, so
// that an operand cannot be found by its value, unless it says otherwise.
#include "tests/harness/catch.h"
#include "tests/search/simulation.h"

namespace adarare::engine {
namespace {

using enum binary::ComparisonKind;

constexpr EdgeId kGoal = 200;
const std::string kZeros(300, '\0');

// Both one input at a time and in batches.
bool solves(const std::vector<ComparisonSite>& sites, const Program& program,
            const std::string& seed = kZeros, int executions = 1500) {
  REQUIRE_FALSE(Simulation({}, program, {seed}).reaches(kGoal, executions));
  return std::ranges::all_of(std::array{false, true}, [&](bool has_batches) {
    return Simulation({.comparisons = table_of(sites), .has_batches = has_batches}, program, {seed})
        .reaches(kGoal, executions);
  });
}

TEST_CASE("a constant is written in either byte order, at any width") {
  const size_t width = GENERATE(2, 4, 8);
  const bool is_big = GENERATE(false, true);
  const uint64_t magic = 0xc3a5917e6b4d2f19 >> (64 - 8 * width);
  CHECK(solves({with_constant(kEqual, 8)}, [&](Run& run) {
    if (run.equal(0, is_big ? run.big(171, width) : run.little(171, width), magic)) run.hit(kGoal);
  }));
}

TEST_CASE("independent experiments share a batch") {
  const Program program = [](Run& run) {
    for (SiteId site = 0; site < 20; ++site) {
      if (run.equal(site, run.little(12 * site, 4), 0x6b4d2f19 + site)) run.hit(1 + site);
    }
  };
  Simulation simulation(
      {.comparisons = table_of(std::vector(20, with_constant(kEqual, 4))), .has_batches = true},
      program, {kZeros});
  size_t solvers_batch = 0;
  for (int step = 0; step < 5000; ++step) {
    if (simulation.batch.empty()) simulation.batch.largest = 0;
    simulation.step();
    if (simulation.origin.maker != exec::kSolver) continue;
    solvers_batch = std::max(solvers_batch, simulation.batch.largest);
  }
  CHECK(solvers_batch == 16);
  CHECK(simulation.edges() == 21);
}

TEST_CASE("an offset and a factor are seen through") {
  CHECK(solves({with_constant(kEqual, 8)}, [](Run& run) {
    if (run.equal(0, 1000 + 24 * run.little(40, 4), 1000 + 24 * 0x5a17c3)) run.hit(kGoal);
  }));
}

TEST_CASE("a byte that another mutator puts back is no handle on an unsteady operand") {
  uint64_t runs = 0;
  const Program program = [&](Run& run) {
    run.equal(0, ++runs, 1 << 30);
    if (run.equal(1, run.little(4, 4), 0x6b4d2f19)) run.hit(kGoal);
  };
  const auto sites = table_of({with_constant(kEqual, 4), with_constant(kEqual, 4)});
  Simulation simulation({.comparisons = sites}, program, {std::string(8, '\0')});
  simulation.post_process = [](std::span<uint8_t> input) { input[0] = 0; };
  CHECK(simulation.reaches(kGoal, 5000));
}

TEST_CASE("a product that has overflowed is solved for") {
  const Program program = [](Run& run) {
    const uint32_t product = 12 * run.big(40, 4);
    if (run.equal(0, product, 12 * 0xabcdef)) run.hit(kGoal);
  };
  CHECK(solves({with_constant(kEqual, 4)}, program, std::string(64, GENERATE('a', 'Q', '\xf3')),
               9000));
}

TEST_CASE("a comparison that resisted is taken up again without any new seed") {
  int executions = 0;
  const Program program = [&](Run& run) {
    const uint64_t value = ++executions < 2000 ? 0 : run.little(8, 4);
    if (run.equal(0, value, 0x7e57ab1e)) run.hit(kGoal);
  };
  const std::string seed = "0123456789abcdef";
  CHECK(Simulation({.comparisons = table_of({with_constant(kEqual, 4)})}, program, {seed})
            .reaches(kGoal, 30000));
}

TEST_CASE("an operand that is read past the end of the seed is solved for") {
  CHECK(solves(
      {with_constant(kEqual, 4)},
      [](Run& run) {
        if (run.equal(0, run.big(40, 4), 0x7e57ab1e)) run.hit(kGoal);
      },
      "a short seed", 10000));
}

TEST_CASE("a checksum is copied from the other operand") {
  CHECK(solves(
      {{.kind = kEqual, .width = 4}},
      [](Run& run) {
        uint32_t sum = 0x9e3779b9;
        for (size_t i = 0; i < 16; ++i) sum = (sum ^ run.byte(i)) * 0x01000193;
        if (run.equal(0, sum, run.big(200, 4))) run.hit(kGoal);
      },
      std::string(200, 'x') + "SUM?"));
}

TEST_CASE("a narrow range is entered from either side") {
  const std::string seed(300, GENERATE('\0', '\x7f'));
  CHECK(solves(
      {with_constant(kLess, 4)},
      [](Run& run) {
        const uint32_t within = run.little(90, 4) - 0x3456789a;
        run.record(0, within, 3);
        if (within < 3) run.hit(kGoal);
      },
      seed));
}

TEST_CASE("a field that straddles bytes is climbed to by its distance") {
  CHECK(solves({with_constant(kEqual, 4)}, [](Run& run) {
    if (run.equal(0, run.little(60, 3) >> 3 & 0x3ffff, 0x2b5a7)) run.hit(kGoal);
  }));
}

TEST_CASE("every case of a switch is reached") {
  const bool is_big = GENERATE(false, true);
  ComparisonSite site = with_constant(kSwitch, 4);
  for (uint64_t i = 1; i <= 100; ++i) site.cases.push_back(i * i * i * 31);
  const Program program = [&](Run& run) {
    const uint64_t value = is_big ? run.big(77, 4) : run.little(77, 4);
    run.record(0, value);
    const auto found = std::ranges::find(site.cases, value);
    if (found != site.cases.end()) run.hit(1 + (found - site.cases.begin()));
  };
  Simulation simulation({.comparisons = table_of({site})}, program, {kZeros});
  for (int i = 0; i < 800; ++i) simulation.step();
  CHECK(simulation.edges() == 101);
}

TEST_CASE("a signature that one loop checks is finished without any edge on the way") {
  CHECK(solves({{.kind = kEqual, .width = 1}}, [](Run& run) {
    constexpr std::string_view kSignature = "#?RADIANCE";
    for (size_t i = 0; i < kSignature.size(); ++i) {
      if (!run.equal(0, run.byte(20 + i), kSignature[i])) return;
    }
    run.hit(kGoal);
  }));
}

TEST_CASE("two tests that share one branch are passed together") {
  CHECK(solves({with_constant(kEqual, 2), with_constant(kEqual, 2)}, [](Run& run) {
    const bool first = run.equal(0, run.little(10, 2), 0x4d5a);
    const bool second = run.equal(1, run.little(12, 2), 0x9e21);
    if (first && second) run.hit(kGoal);
  }));
}

TEST_CASE("a compared block is written where its bytes came from") {
  CHECK(solves({with_constant(kMemory, 0)}, [](Run& run) {
    if (run.equal(0, run.text(250, 12), "vorbis\1magic")) run.hit(kGoal);
  }));
}

TEST_CASE("a block that lies across the end of a page is completed") {
  CHECK(solves({with_constant(kMemory, 0)}, [](Run& run) {
    const std::string given = run.text(20, 10);
    if (run.equal(0, given, given.starts_with("kl") ? "klmnopqrst" : "kl")) run.hit(kGoal);
  }));
}

TEST_CASE("a word is replaced by each entry of a table, whatever its length") {
  const Program program = [](Run& run) {
    const std::string line = run.text(0, 30);
    const std::string word = line.substr(0, line.find(' ')) + '\0';
    EdgeId edge = kGoal - 2;
    for (const std::string entry : {"begin", "if", "otherwise"}) {
      if (run.equal(0, word, entry + '\0')) run.hit(edge);
      ++edge;
    }
  };
  CHECK(solves({{.kind = kString}}, program, "begin the rest"));
}

TEST_CASE("the text after a replaced word stays as it was") {
  const Program program = [](Run& run) {
    const std::string line = run.text(0, 30);
    const std::string word = line.substr(0, line.find_first_of(std::string(" \0", 2)));
    if (run.equal(0, word + '\0', std::string("otherwise") + '\0')) {
      run.hit(line.substr(word.size()).starts_with(" the rest") ? kGoal : kGoal - 1);
    }
  };
  CHECK(solves({with_constant(kString, 0)}, program, "begin the rest"));
}

TEST_CASE("a number in text is rewritten") {
  const Program program = [](Run& run) {
    if (run.equal(0, std::strtoull(run.text(5, 12).c_str(), nullptr, 10), 8675309)) run.hit(kGoal);
  };
  CHECK(solves({with_constant(kEqual, 8)}, program, "port=4711;"));
}

TEST_CASE("a comparison stays open when the run that turns it fails") {
  const auto failure = GENERATE(exec::Outcome::kTimedOut, exec::Outcome::kCrashed);
  int failures = 0;
  const Program program = [&](Run& run) {
    if (!run.equal(0, run.little(8, 4), 0x7e57ab1e)) return;
    run.hit(kGoal);
    if (failures == 0) run.outcome = failure;
    ++failures;
  };
  CHECK(Simulation({.comparisons = table_of({with_constant(kEqual, 4)})}, program, {kZeros})
            .reaches(kGoal, 5000));
  CHECK(failures == 2);
}

TEST_CASE("the least change that turns a comparison does turn it") {
  Random random(1);
  for (int i = 0; i < 20000; ++i) {
    const ComparisonSite site =
        with_constant(ComparisonKind(random.below(3)), 1 << random.below(4), random.chance(0.5));
    const uint64_t mask = ~uint64_t{0} >> (64 - 8 * site.width);
    // Nothing is below the least number, or above the greatest.
    const uint64_t right = (1 + random.below(126)) ^ (random.chance(0.5) ? mask : 0);
    const uint64_t left = random.chance(0.2) ? right : random.next() & mask;
    const exec::Comparison seen = {0, left, right, exec::integers_hold(site, left, right)};
    REQUIRE(exec::integers_hold(site, (left + solver::change_to_turn(site, seen)) & mask, right) !=
            seen.holds);
  }
}

}  // namespace
}  // namespace adarare::engine
