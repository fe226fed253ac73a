// Who ran when, and what came of it. A contender is one of the controller's arms or one of the
// ensemble's engines, and a step is a window or a turn.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/results/report/slices.h"

namespace adarare::report {

struct Step {
  size_t contender = 0;
  double start_sec = 0;
  double end_sec = 0;
  double gain = 0;  // New coverage.
  double reward = 0;
  std::span<const double> signals;
  std::span<const double> expected;  // The reward that each contender's model predicted.
};

class Schedule {
 public:
  Schedule(std::vector<std::string> contenders, std::span<const std::string_view> signals);

  // In the order of ending. Steps may overlap.
  void add(const Step& step);

  bool empty() const { return end_.empty(); }

  Json as_json(const std::string& name, size_t points) const;

 private:
  // The seconds that each contender ran in each of so many equal stretches of time.
  std::vector<Series> lanes(size_t cells) const;
  Json contenders_json(const Slices& slices, size_t cells) const;

  std::vector<std::string> contenders_;
  std::span<const std::string_view> signal_names_;
  std::vector<size_t> contender_;
  Series start_;
  Series end_;
  Series gain_;
  Series reward_;
  std::vector<Series> signals_;
  std::vector<Series> expected_;
};

}  // namespace adarare::report
