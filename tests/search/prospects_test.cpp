#include "libadarare/search/prospects.h"

#include "tests/binary/small_map.h"
#include "tests/harness/catch.h"

namespace adarare::search {
namespace {

Prospects small_program() {
  return Prospects(binary::ProgramMap(binary::sealed(binary::kMapBody), "target"));
}

TEST_CASE("uncovered code is split among the ways into it") {
  Prospects prospects = small_program();
  CHECK(prospects.cover(5));
  CHECK(prospects.cover(6));
  prospects.refresh();
  CHECK(prospects.behind(5) == Approx(0.5));
  CHECK(prospects.behind(6) == Approx(1.5));
  CHECK(prospects.behind(100) == 0);
  CHECK(prospects.behind(100000) == 0);
}

TEST_CASE("a copy of covered code is worth little, and is no new code") {
  Prospects prospects = small_program();
  for (const EdgeId edge : {5, 6, 7}) CHECK(prospects.cover(edge));
  prospects.refresh();
  CHECK(prospects.behind(5) == 0);
  CHECK(prospects.behind(6) == Approx(0.05));
  CHECK_FALSE(prospects.cover(200));
  prospects.refresh();
  CHECK(prospects.behind(6) == 0);
}

}  // namespace
}  // namespace adarare::search
