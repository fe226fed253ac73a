#include "libadarare/exec/cross_check.h"

#include "tests/harness/catch.h"

namespace adarare::exec {
namespace {

int failures_to_stop(BlindSpots spots) {
  int failures = 1;
  while (!spots.are_too_many(true)) ++failures;
  return failures;
}

TEST_CASE("copies that differ from the start stop batches at once, and a spell of it does not") {
  BlindSpots spots;
  CHECK(failures_to_stop(spots) == 32);
  for (int check = 0; check < 4000; ++check)
    REQUIRE_FALSE(spots.are_too_many(check / 100 % 2 == 1));
  for (int check = 0; check < 100; ++check) spots.are_too_many(false);
  CHECK(failures_to_stop(spots) == 256);
}

TEST_CASE("a copy that differs only until it has warmed up passes its probation") {
  BlindSpots spots;
  for (int check = 0; !spots.is_past_probation(); ++check) {
    REQUIRE_FALSE(spots.are_too_many(check < 24));
  }
}

}  // namespace
}  // namespace adarare::exec
