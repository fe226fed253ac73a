#include "libadarare/exec/trace.h"

#include <utility>
#include <vector>

#include "libadarare/support/random.h"
#include "tests/harness/catch.h"

namespace adarare::exec {
namespace {

using Hits = std::vector<std::pair<EdgeId, uint8_t>>;

void require_exact_scans(Trace trace) {
  Hits expected;
  for (EdgeId edge = 0; edge < trace.size(); ++edge) {
    if (trace[edge] != 0) expected.emplace_back(edge, trace[edge]);
  }
  for (const Scanner& scanner : usable_scanners()) {
    Hits found;
    for_each_hit(scanner, trace,
                 [&](EdgeId edge, uint8_t count) { found.emplace_back(edge, count); });
    if (found != expected) FAIL(scanner.name << " is wrong on " << trace.size() << " entries");
  }
}

std::vector<uint8_t> seeded_map(size_t size, double density) {
  Random random(size);
  std::vector<uint8_t> map(size);
  for (uint8_t& count : map) count = random.chance(density) ? 1 + random.below(255) : 0;
  return map;
}

TEST_CASE("every scanner finds the same hits at every small length and alignment") {
  const auto map = seeded_map(5 * kLineSize, GENERATE(0.0, 0.03, 0.5));
  for (size_t skipped = 0; skipped < kLineSize; ++skipped) {
    for (size_t size = 0; size <= 3 * kLineSize + 1; ++size) {
      require_exact_scans(Trace(map).subspan(skipped, size));
    }
  }
}

TEST_CASE("every scanner finds the same hits in maps of several batches") {
  const size_t size = GENERATE(8191, 8192, 8193, 65536 + 70);
  require_exact_scans(seeded_map(size, GENERATE(0.001, 0.1, 1.0)));
}

TEST_CASE("every scanner finds any count alone at any place in a line") {
  for (size_t edge = 0; edge < kLineSize; ++edge) {
    std::vector<uint8_t> map(kLineSize);
    for (map[edge] = 1; map[edge] != 0; ++map[edge]) require_exact_scans(map);
  }
}

}  // namespace
}  // namespace adarare::exec
