#include "libadarare/control/window.h"

#include "tests/harness/catch.h"

namespace adarare::control {
namespace {

using namespace std::chrono_literals;

TEST_CASE("a window is due after its length and the next starts where it closed") {
  const exec::Time start;
  Window window(start, 5s);
  window.count({.outcome = exec::Outcome::kTimedOut});
  CHECK_FALSE(window.is_due(start + 4999ms));
  CHECK(window.is_due(start + 5s));
  CHECK(window.close(start + 5250ms).time_sec == 5.25);
  CHECK_FALSE(window.is_due(start + 10s));
  CHECK(window.close(start + 11s).timeouts == 0);
}

TEST_CASE("sampled rarity is scaled up to all executions") {
  Window window({}, 1s);
  for (int i = 0; i < 100; ++i) window.count({});
  window.signals().add_rarity(0.5, 30);
  window.signals().add_rarity(0.1, 10);
  CHECK(window.close(exec::Time(1s)).delta_rarity == Approx(40));
}

TEST_CASE("small comparison gains are dropped and their sum is clipped") {
  Window window({}, 1s);
  window.signals().add_comparisons(0.24);
  window.signals().add_comparisons(0.25);
  CHECK(window.close(exec::Time(1s)).cmp_progress == 0.25);
  for (int i = 0; i < 3; ++i) window.signals().add_comparisons(3);
  CHECK(window.close(exec::Time(2s)).cmp_progress == 8);
}

}  // namespace
}  // namespace adarare::control
