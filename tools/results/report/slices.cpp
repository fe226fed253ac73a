#include "tools/results/report/slices.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace adarare::report {

Slices::Slices(std::span<const double> times, size_t most) {
  const auto stretch_of = [&](size_t row) -> size_t {
    if (times.size() <= most) return row;
    if (times.back() <= 0) return 0;
    return std::clamp(std::ceil(times[row] / times.back() * most), 1.0, static_cast<double>(most));
  };
  for (size_t end = 1; end <= times.size(); ++end) {
    if (end == times.size() || stretch_of(end) != stretch_of(end - 1)) ends_.push_back(end);
  }
}

template <typename Reduce>
Series Slices::reduced(const Series& column, Reduce reduce) const {
  Series result;
  size_t start = 0;
  for (const size_t end : ends_) {
    result.push_back(reduce(column.begin() + start, column.begin() + end));
    start = end;
  }
  return result;
}

Series Slices::last(const Series& column) const {
  return reduced(column, [](auto, auto end) { return end[-1]; });
}

Series Slices::sum(const Series& column) const {
  return reduced(column, [](auto begin, auto end) { return std::accumulate(begin, end, 0.0); });
}

Series Slices::least(const Series& column) const {
  return reduced(column, [](auto begin, auto end) { return *std::min_element(begin, end); });
}

Series Slices::greatest(const Series& column) const {
  return reduced(column, [](auto begin, auto end) { return *std::max_element(begin, end); });
}

Series Slices::mean(const Series& column) const {
  return reduced(column, [](auto begin, auto end) {
    return std::accumulate(begin, end, 0.0) / static_cast<double>(end - begin);
  });
}

Json short_number(double value) {
  constexpr double kLargestExact = 0x1p53;
  const double size = std::abs(value);
  const double scale = size < 1 ? 1e5 : size < 1e3 ? 1e3 : 10;
  const double rounded = std::round(value * scale) / scale;
  if (rounded == std::trunc(rounded) && size < kLargestExact) return static_cast<int64_t>(rounded);
  return rounded;
}

Json short_numbers(std::span<const double> values) {
  Json numbers = Json::array();
  for (const double value : values) numbers.push_back(short_number(value));
  return numbers;
}

}  // namespace adarare::report
