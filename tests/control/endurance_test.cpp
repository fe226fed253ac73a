// The models stay sound however long a campaign runs. ADARARE_TEST_LONG=1 gives the full length.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "libadarare/control/controller.h"
#include "tests/harness/catch.h"
#include "tests/harness/windows.h"

namespace adarare::control {
namespace {

// Gaussian elimination of a symmetric matrix meets only positive pivots if and only if it is.
bool is_positive_definite(const learn::RidgeSums& sums, double ridge) {
  const size_t size = sums.moment.size();
  std::vector<long double> a(sums.gram.begin(), sums.gram.end());
  for (size_t i = 0; i < size; ++i) a[i * size + i] += ridge;
  for (size_t pivot = 0; pivot < size; ++pivot) {
    if (!(a[pivot * size + pivot] > 0)) return false;
    for (size_t row = pivot + 1; row < size; ++row) {
      const long double factor = a[row * size + pivot] / a[pivot * size + pivot];
      for (size_t i = pivot; i < size; ++i) a[row * size + i] -= factor * a[pivot * size + i];
    }
  }
  return true;
}

bool is_in_range(const Decision& decision) {
  const Scores& scores = decision.scores;
  for (int arm = 0; arm < kArms; ++arm) {
    const bool bounded = scores.score[arm] >= 0 && scores.score[arm] <= 5;
    if (!bounded || !std::isfinite(scores.mean[arm] + scores.width[arm])) return false;
  }
  return decision.reward.value >= 0 && decision.reward.value <= 1;
}

TEST_CASE("A stays positive definite and scores finite under extreme telemetry and settings") {
  constexpr int kWindowsBetweenMatrixChecks = 100;
  const int windows = std::getenv("ADARARE_TEST_LONG") != nullptr ? 10'000'000 : 5000;
  const std::string discount = GENERATE("1", "1e-9");
  Controller controller(Parameters(
      testing::settings_with({{"AFL_BANDIT_DISCOUNT", discount}, {"AFL_ADARARE_RIDGE", "0.001"}})));
  const auto is_sound = [&](const ArmRecord& arm) {
    return is_positive_definite(arm.sums, controller.parameters().ridge);
  };
  Random random(7);
  int survived = 0;
  for (; survived < windows; ++survived) {
    const Telemetry window = testing::extreme_window(random);
    if (!is_in_range(controller.close_window(window, random.uniform()))) break;
    if (survived % kWindowsBetweenMatrixChecks != 0) continue;
    if (!std::ranges::all_of(controller.state().arms, is_sound)) break;
  }
  CHECK(survived == windows);
}

}  // namespace
}  // namespace adarare::control
