// The inputs that the search makes under a fixed seed, as hashes. Moving code about must leave them
// alone. A change that is meant to alter the search records them anew, and shows its worth in a
// benchmark.
#include "libadarare/support/hash.h"
#include "tests/harness/catch.h"
#include "tests/search/simulation.h"

namespace adarare::engine {
namespace {

uint64_t with_input(uint64_t recording, Bytes input) {
  return hash_bytes(std::to_string(recording) + std::string(input.begin(), input.end()));
}

TEST_CASE("calibration, the frontier, the focus, the tuner and havoc make the recorded inputs") {
  const Program program = [](Run& run) {
    for (size_t at = 0; at < 15 && run.byte(at) % 4 != 3; ++at)
      run.hit(16 * at + run.byte(at) / 16);
  };
  Simulation simulation({}, program, {"if (a) { b = \"text\"; }\nf(1, 2);\n", std::string(200, 0)});
  uint64_t recording = 0;
  for (int i = 0; i < 20000; ++i) recording = with_input(recording, simulation.step());
  CHECK(simulation.seeds() == 99);
  CHECK(recording == 0x497f20a0af0d2763);
}

TEST_CASE("the solver makes the recorded inputs") {
  using enum binary::ComparisonKind;
  std::vector<ComparisonSite> sites = {with_constant(kEqual, 4),  with_constant(kLess, 4),
                                       with_constant(kEqual, 4),  with_constant(kSwitch, 4),
                                       with_constant(kSwitch, 1), {.kind = kEqual, .width = 1},
                                       {.kind = kString},         with_constant(kEqual, 8)};
  sites[3].cases = {3, 900, 70000};
  sites[4].cases = {1, 2, 3, 5, 8, 13, 21, 34};
  const Program program = [](Run& run) {
    run.equal(0, 7 + 12 * run.big(4, 4), 7 + 12 * 0xabcdef);
    run.record(1, static_cast<uint32_t>(run.little(8, 4) - 0x3456789a), 3);
    run.equal(2, run.little(12, 3) >> 3 & 0x3ffff, 0x2b5a7);
    run.record(3, run.little(16, 4));
    run.record(4, run.byte(20) * run.byte(20) % 251);
    for (size_t i = 0; i < 4 && run.equal(5, run.byte(24 + i), "RIFF"[i]);) ++i;
    run.equal(6, run.text(32, 3) + '\0', std::string("otherwise") + '\0');
    run.equal(7, std::strtoull(run.text(40, 8).c_str(), nullptr, 10), 8675309);
  };
  uint64_t recording = 0;
  int inputs = 0;
  for (const char filler : {'\0', 'a', '\xf3'}) {
    Tracer tracer(table_of(sites));
    solver::OpenComparisons open(tracer.sites());
    solver::Solver solver(tracer, open, 11);
    const std::string seed = std::string(32, filler) + "the rest4711;";
    for (solver.start(std::vector<uint8_t>(seed.begin(), seed.end()), 99); !solver.done();
         ++inputs) {
      const Bytes input = solver.next();
      recording = with_input(recording, input);
      Run run(input, &tracer);
      program(run);
      solver.observe(true);
      tracer.reset();
    }
  }
  CHECK(inputs == 1534);
  CHECK(recording == 0x9c30caf234101241);
}

}  // namespace
}  // namespace adarare::engine
