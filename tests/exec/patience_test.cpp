#include "libadarare/exec/patience.h"

#include "tests/harness/catch.h"

namespace adarare::exec {
namespace {

using namespace std::chrono_literals;

TEST_CASE("hangs get a tenth of the time, however many mutants meet one") {
  constexpr Duration kTimeout = 1s;
  const Duration slow = Patience::slow_beside(1e-4);
  CHECK(slow == 4ms);
  CHECK(Patience::slow_beside(0.125) == 1s);

  Patience patience(kTimeout);
  Duration all{};
  Duration waited{};
  for (int run = 0; all < 1000s; ++run) {
    const bool hangs = run % 100 == 0;
    const bool is_waited_for = hangs && patience.is_left();
    const Duration time = is_waited_for ? kTimeout : hangs ? slow : 100us;
    patience.spend(time, is_waited_for);
    all += time;
    if (is_waited_for) waited += time;
  }
  CHECK(waited >= 100s);
  CHECK(waited <= 106s);
}

}  // namespace
}  // namespace adarare::exec
