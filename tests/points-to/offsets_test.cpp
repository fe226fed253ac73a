#include "llvm-passes/points-to/offsets.h"

#include <random>

#include "tests/harness/catch.h"

namespace adarare::points_to {
namespace {

struct Sample {
  Offsets offsets;
  int64_t member;
};

Sample draw(std::mt19937& random) {
  const int64_t first = static_cast<int64_t>(random() % 128) - 64;
  const int64_t stride = 1 + random() % 24;
  const int64_t steps = random() % 6;
  switch (random() % 3) {
    case 0:
      return {Offsets::exact(first), first};
    case 1:
      return {Offsets::range(first, first + 5 * stride, stride), first + steps * stride};
    default:
      return {Offsets::periodic(first, stride), first + (steps - 3) * stride};
  }
}

TEST_CASE("sums and distances of offsets hold those of their members") {
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    const Sample a = draw(random);
    const Sample b = draw(random);
    REQUIRE((a.offsets + b.offsets).overlaps(Offsets::exact(a.member + b.member)));
    REQUIRE((a.offsets - b.offsets).overlaps(Offsets::exact(a.member - b.member)));
    REQUIRE((a.member != b.member || a.offsets.overlaps(b.offsets)));
  }
}

TEST_CASE("offsets keep fields and arrays apart") {
  CHECK_FALSE(Offsets::periodic(0, 16).overlaps(Offsets::periodic(8, 16)));
  CHECK_FALSE(Offsets::range(8, 32, 8).overlaps(Offsets::exact(40)));
  CHECK_FALSE(Offsets::exact(0).overlaps(Offsets::exact(8)));
}

TEST_CASE("an offset that is too large is anywhere") {
  CHECK(Offsets::exact(INT64_MAX) == Offsets::anywhere());
  CHECK(Offsets::exact(INT64_MIN) == Offsets::anywhere());
  CHECK(Offsets::exact(Offsets::kLargest) + Offsets::exact(8) == Offsets::anywhere());
}

}  // namespace
}  // namespace adarare::points_to
