// Downsampling. Rows that fall into the same stretch of time become one slice, and each column is
// then reduced in the way that keeps its meaning: totals stay totals, and peaks stay peaks.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "libadarare/support/json.h"

namespace adarare::report {

using Series = std::vector<double>;

class Slices {
 public:
  // `times` must not fall. Up to `most` rows each keep a slice of their own.
  Slices(std::span<const double> times, size_t most);

  Series last(const Series& column) const;
  Series sum(const Series& column) const;
  Series least(const Series& column) const;
  Series greatest(const Series& column) const;
  Series mean(const Series& column) const;

  // Calls visit(slice, row) for every row.
  template <typename Visit>
  void for_each_row(Visit visit) const {
    for (size_t slice = 0, row = 0; slice < ends_.size(); ++slice) {
      for (; row < ends_[slice]; ++row) visit(slice, row);
    }
  }

  size_t size() const { return ends_.size(); }

 private:
  template <typename Reduce>
  Series reduced(const Series& column, Reduce reduce) const;

  std::vector<size_t> ends_;  // One past each slice's last row.
};

// Time is cut into `cells` stretches of `width`. Calls visit(cell, seconds) for each that the
// interval overlaps.
template <typename Visit>
void spread_over_cells(double start, double end, double width, size_t cells, Visit visit) {
  if (end <= start) return;
  for (size_t cell = start / width; cell < cells && cell * width < end; ++cell) {
    visit(cell, std::min(end, (cell + 1) * width) - std::max(start, cell * width));
  }
}

// Rounded to what a chart can show. Whole numbers stay exact.
Json short_number(double value);
Json short_numbers(std::span<const double> values);

}  // namespace adarare::report
