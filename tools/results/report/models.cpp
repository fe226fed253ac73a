#include "tools/results/report/models.h"

#include <cmath>

#include "libadarare/audit/files.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "tools/results/report/slices.h"

namespace adarare::report {

Models::Models(const std::filesystem::path& instance) {
  try {
    epochs_ = audit::read_snapshot(instance / audit::kSnapshotFile);
  } catch (const Error&) {
    epochs_.clear();  // The page says why there are no models.
  }
}

void Models::enter_epoch(uint64_t number) {
  for (const audit::Epoch& epoch : epochs_) {
    if (epoch.number <= epoch_ || epoch.number > number) continue;
    parameters_.emplace(epoch.settings);
    if (epoch.fresh_model) {
      arms_ = {};
      last_ = {};
    }
  }
  epoch_ = number;
}

void Models::add(const audit::Row& row) {
  if (row.epoch != epoch_) enter_epoch(row.epoch);
  if (!parameters_) return;
  control::learn_from(row.decision.ran, control::visible_context(last_.context, *parameters_),
                      row.decision.reward.value, parameters_->discount, arms_);
  last_ = row.decision;
}

Json Models::as_json() const {
  // A reward is at most 1, and the page shows three decimals.
  constexpr double kTolerance = 5e-4;
  if (!parameters_) return nullptr;
  Json arms = Json::array();
  for (size_t arm = 0; arm < arms_.size(); ++arm) {
    const learn::RidgeFit fit(arms_[arm].sums, parameters_->ridge);
    const double error = std::abs(fit.predict(last_.context).mean - last_.scores.mean[arm]);
    if (!(error <= kTolerance)) return nullptr;
    arms.push_back(
        {{"samples", short_number(arms_[arm].pulls)}, {"coefficients", fit.coefficients()}});
  }
  return arms;
}

Json Models::chosen_settings() const {
  Json settings = Json::object();
  if (epochs_.empty()) return settings;
  for (const auto& [name, entry] : epochs_.back().settings.entries()) {
    if (entry.source == config::Source::kProfile || entry.source == config::Source::kEnvironment) {
      settings[name] = printable(config::to_text(entry.value));
    }
  }
  return settings;
}

}  // namespace adarare::report
