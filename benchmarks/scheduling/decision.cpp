// Prints the CPU time of one decision among six engines, and of one report, for each scheduler.
//
//   cmake --build build --target scheduling_benchmark && build/benchmarks/scheduling_benchmark

#include <fmt/core.h>

#include <ctime>

#include "libadarare/learn/quantile.h"
#include "tests/scheduling/simulation.h"

namespace adarare::scheduling {
namespace {

constexpr size_t kEngines = 6;
constexpr int kBatches = 11;

// The median over several batches.
template <typename Call>
double microseconds_per_call(int calls, const Call& call) {
  std::vector<double> times;
  for (int batch = 0; batch < kBatches; ++batch) {
    const std::clock_t start = std::clock();
    for (int i = 0; i < calls; ++i) call();
    times.push_back(1e6 * (std::clock() - start) / CLOCKS_PER_SEC / calls);
  }
  return learn::quantile(times, 0.5);
}

// Measures after a simulated day on six cores, so that the reward windows are full.
void measure(std::string_view name, std::string_view ablation) {
  Random random(1);
  const auto world = [&](const Turn&) -> Outcome {
    return {random.uniform(), random.below(9), random.below(9),  random.below(2),
            random.below(9),  random.below(9), random.uniform(), random.uniform()};
  };
  Options options{std::string(name), kEngines, kEngines};
  options.ablation = ablation;
  Simulation day(options, world, kSecond);
  day.run_until(options.budget_ms);

  const double decision = microseconds_per_call(10'000, [&] {
    day.request.now_ms += 1;
    day.scheduler.choose(day.request, random);
  });
  size_t next = 0;
  Scheduler resumed(options);
  const double report = microseconds_per_call(day.finished.size() / kBatches,
                                              [&] { resumed.report(day.finished[next++]); });
  fmt::print("{:<10} {:<12} {:>11.2f} {:>9.1f}\n", name, ablation, decision, report);
}

}  // namespace
}  // namespace adarare::scheduling

int main() {  // NOLINT(bugprone-exception-escape)
  namespace scheduling = adarare::scheduling;
  fmt::print("scheduler  ablation     decision_us report_us\n");
  for (const auto name : scheduling::kSchedulerNames) scheduling::measure(name, "");
  for (const auto ablation : scheduling::kAblationNames) scheduling::measure("carol", ablation);
}
