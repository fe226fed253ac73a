// Coverage and speed over time. The clock is fuzzing time, which stands still between runs.
#pragma once

#include <string>
#include <string_view>

#include "tools/results/campaign/campaign.h"
#include "tools/results/report/slices.h"

namespace adarare::report {

class History {
 public:
  // The `seconds` that follow all that was added before.
  void add(double seconds, double execs, double edges, double corpus);
  void mark_resume(double time_sec) { resumes_.push_back(time_sec); }

  // Two ways to put in the executions that plot_data lacks. The first adds `execs` at an even pace.
  // The second takes those of a `fuller` history that ends when this one does, as far back as it
  // goes.
  void spread_evenly(double execs);
  void raise_to(const History& fuller);

  double length_sec() const { return time_.empty() ? 0 : time_.back(); }

  Json as_json(const std::string& name, std::string_view source, size_t points) const;

 private:
  Series time_;
  Series seconds_;
  Series execs_;
  Series edges_;
  Series corpus_;
  Series resumes_;
};

History history_from_plot_data(const campaign::Instance& instance);

}  // namespace adarare::report
