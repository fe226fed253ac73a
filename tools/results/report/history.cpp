#include "tools/results/report/history.h"

#include <algorithm>

#include "tools/results/campaign/progress.h"

namespace adarare::report {

void History::add(double seconds, double execs, double edges, double corpus) {
  time_.push_back(length_sec() + seconds);
  seconds_.push_back(seconds);
  execs_.push_back(execs);
  edges_.push_back(edges);
  corpus_.push_back(corpus);
}

void History::spread_evenly(double execs) {
  for (size_t row = 0; row < execs_.size(); ++row) {
    execs_[row] += execs * seconds_[row] / length_sec();
  }
}

void History::raise_to(const History& fuller) {
  const double offset = length_sec() - fuller.length_sec();
  size_t first = 0;
  for (size_t row = 0; row < execs_.size(); ++row) {
    const double end = time_[row] - offset;
    const double start = end - seconds_[row];
    while (first < fuller.time_.size() && fuller.time_[first] <= start) ++first;
    double execs = 0;
    for (size_t part = first; part < fuller.time_.size(); ++part) {
      const double part_start = fuller.time_[part] - fuller.seconds_[part];
      if (part_start >= end) break;
      const double overlap = std::min(end, fuller.time_[part]) - std::max(start, part_start);
      execs += fuller.execs_[part] * overlap / fuller.seconds_[part];
    }
    execs_[row] = std::max(execs_[row], execs);
  }
}

Json History::as_json(const std::string& name, std::string_view source, size_t points) const {
  const Slices slices(time_, points);
  const auto speeds = [](Series execs, const Series& seconds) {
    std::transform(execs.begin(), execs.end(), seconds.begin(), execs.begin(), std::divides());
    return execs;
  };
  const Series speed = speeds(execs_, seconds_);
  const Series execs = slices.sum(execs_);
  return {{"name", name},
          {"source", source},
          {"rows", time_.size()},
          {"resumes_sec", short_numbers(Slices(resumes_, points).last(resumes_))},
          {"time_sec", short_numbers(slices.last(time_))},
          {"edges", short_numbers(slices.greatest(edges_))},
          {"corpus", short_numbers(slices.greatest(corpus_))},
          {"execs", short_numbers(execs)},
          {"execs_per_sec", short_numbers(speeds(execs, slices.sum(seconds_)))},
          {"least_execs_per_sec", short_numbers(slices.least(speed))},
          {"peak_execs_per_sec", short_numbers(slices.greatest(speed))}};
}

History history_from_plot_data(const campaign::Instance& instance) {
  // fuzzer_stats, which a resume takes its totals from, is at most about a minute old.
  constexpr double kLongestRewindSec = 120;
  constexpr double kPlotIntervalSec = 5;
  History history;
  campaign::PlotRow before;
  campaign::read_plot_data(instance, [&](const campaign::PlotRow& row) {
    double seconds = row.run_time_sec - before.run_time_sec;
    double execs = static_cast<double>(row.execs) - static_cast<double>(before.execs);
    if (seconds < -kLongestRewindSec) {
      // The totals were lost, and start again.
      history.mark_resume(history.length_sec());
      seconds = row.run_time_sec;
      execs = row.execs;
    } else if (seconds < 0 || execs < 0) {
      // It is not known how far back the totals went, so this row stands for one ordinary interval.
      history.mark_resume(history.length_sec());
      seconds = std::max(seconds, kPlotIntervalSec);
      execs = seconds * row.execs / std::max(row.run_time_sec, 1.0);
    }
    // The row written at the exit may fall in the same second as the one before.
    if (seconds == 0) return;
    history.add(seconds, execs, row.edges, row.corpus);
    before = row;
  });
  return history;
}

}  // namespace adarare::report
