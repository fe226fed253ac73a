#include "tools/results/report/schedule.h"

#include <algorithm>

namespace adarare::report {

Schedule::Schedule(std::vector<std::string> contenders, std::span<const std::string_view> signals)
    : contenders_(std::move(contenders)),
      signal_names_(signals),
      signals_(signals.size()),
      expected_(contenders_.size()) {}

void Schedule::add(const Step& step) {
  contender_.push_back(step.contender);
  end_.push_back(std::max(step.end_sec, end_.empty() ? 0 : end_.back()));
  start_.push_back(std::clamp(step.start_sec, 0.0, end_.back()));
  gain_.push_back(step.gain);
  reward_.push_back(step.reward);
  for (size_t i = 0; i < signals_.size(); ++i) signals_[i].push_back(step.signals[i]);
  for (size_t i = 0; i < expected_.size(); ++i) expected_[i].push_back(step.expected[i]);
}

std::vector<Series> Schedule::lanes(size_t cells) const {
  std::vector<Series> lanes(contenders_.size(), Series(cells));
  const double width = end_.back() / cells;
  for (size_t step = 0; step < end_.size(); ++step) {
    spread_over_cells(start_[step], end_[step], width, cells, [&](size_t cell, double seconds) {
      lanes[contender_[step]][cell] += seconds;
    });
  }
  return lanes;
}

Json Schedule::contenders_json(const Slices& slices, size_t cells) const {
  struct Earnings {
    size_t steps = 0;
    double seconds = 0;
    double gain = 0;
    double reward = 0;
    Series gains;
  };
  std::vector<Earnings> earnings(contenders_.size(), {.gains = Series(slices.size())});
  slices.for_each_row([&](size_t slice, size_t step) {
    Earnings& earned = earnings[contender_[step]];
    ++earned.steps;
    earned.seconds += end_[step] - start_[step];
    earned.gain += gain_[step];
    earned.reward += reward_[step];
    earned.gains[slice] += gain_[step];
  });

  const std::vector<Series> lane = lanes(cells);
  Json json = Json::array();
  for (size_t i = 0; i < contenders_.size(); ++i) {
    const Earnings& earned = earnings[i];
    json.push_back({{"name", contenders_[i]},
                    {"steps", earned.steps},
                    {"seconds", short_number(earned.seconds)},
                    {"gain", short_number(earned.gain)},
                    {"mean_reward", short_number(earned.reward / earned.steps)},
                    {"lane_seconds", short_numbers(lane[i])},
                    {"gains", short_numbers(earned.gains)},
                    {"expected_reward", short_numbers(slices.mean(expected_[i]))}});
  }
  return json;
}

Json Schedule::as_json(const std::string& name, size_t points) const {
  const Slices slices(end_, points);
  Json json = {{"name", name},
               {"steps", end_.size()},
               {"time_sec", short_numbers(slices.last(end_))},
               {"reward", short_numbers(slices.mean(reward_))},
               {"peak_reward", short_numbers(slices.greatest(reward_))},
               {"contenders", contenders_json(slices, points)}};
  for (size_t i = 0; i < signals_.size(); ++i) {
    json["signals"][std::string(signal_names_[i])] = short_numbers(slices.mean(signals_[i]));
  }
  return json;
}

}  // namespace adarare::report
