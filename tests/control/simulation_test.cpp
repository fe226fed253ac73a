// A campaign whose best arm depends on the context, and then changes.
#include <array>

#include "libadarare/control/controller.h"
#include "tests/harness/catch.h"
#include "tests/harness/windows.h"

namespace adarare::control {
namespace {

constexpr int kWindowsPerHalf = 1500;

// New bits in each half, summed over several campaigns. A campaign moves at random between two
// phases, which show in its queue. Each phase has its own best arm, and halfway both change.
std::array<double, 2> simulated_bits(const config::Environment& settings) {
  constexpr std::array<std::array<int, 2>, 2> kBestArm = {{{0, 3}, {2, 4}}};
  std::array<double, 2> bits{};
  for (uint64_t seed = 1; seed <= 5; ++seed) {
    Controller controller{Parameters(testing::settings_with(settings))};
    Random world(seed);
    int phase = 0;
    for (int i = 0; i < 2 * kWindowsPerHalf; ++i) {
      if (world.chance(1.0 / 40)) phase = 1 - phase;
      const int half = i / kWindowsPerHalf;
      const bool best = controller.state().running.effective_arm == kBestArm[half][phase];
      Telemetry window = testing::window_with_bits(best ? 100 + world.below(200) : 0);
      window.delta_bits += world.chance(0.2) ? 1 + world.below(10) : 0;
      window.favored_paths = phase == 0 ? 90 : 5;
      window.active_paths = phase == 0 ? 100 : 20;
      bits[half] += static_cast<double>(window.delta_bits);
      controller.close_window(window, world.uniform());
    }
  }
  return bits;
}

TEST_CASE("the scorer beats random and round robin before and after the best arms change") {
  const auto scorer = simulated_bits({});
  for (const char* policy : {"random_profile", "round_robin_profile"}) {
    const auto control = simulated_bits({{"AFL_ADARARE_POLICY", policy}});
    CHECK(scorer[0] > 2 * control[0]);
    CHECK(scorer[1] > 2 * control[1]);
  }
}

TEST_CASE("the scorer does better with the context than without") {
  const auto with = simulated_bits({});
  const auto without = simulated_bits({{"AFL_ADARARE_CONTEXT_MODE", "constant"}});
  CHECK(with[0] + with[1] > 1.1 * (without[0] + without[1]));
}

}  // namespace
}  // namespace adarare::control
