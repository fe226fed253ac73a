#include "libadarare/schedule/reachability.h"

#include "tests/binary/small_map.h"
#include "tests/harness/catch.h"

namespace adarare::schedule {
namespace {

Reachability small_program() {
  return Reachability(binary::ProgramMap(binary::sealed(binary::kMapBody), "target"));
}

TEST_CASE("uncovered code is split among the ways into it") {
  Reachability scores = small_program();
  CHECK(scores.cover(5));
  CHECK(scores.cover(6));
  scores.refresh();
  CHECK(scores.score(5) == Approx(0.5));
  CHECK(scores.score(6) == Approx(1.5));
  CHECK(scores.score(100) == 0);
  CHECK(scores.score(100000) == 0);
}

TEST_CASE("a copy of covered code is worth little, and is no new code") {
  Reachability scores = small_program();
  for (const EdgeId edge : {5, 6, 7}) CHECK(scores.cover(edge));
  scores.refresh();
  CHECK(scores.score(5) == 0);
  CHECK(scores.score(6) == Approx(0.05));
  CHECK_FALSE(scores.cover(200));
  scores.refresh();
  CHECK(scores.score(6) == 0);
}

}  // namespace
}  // namespace adarare::schedule
