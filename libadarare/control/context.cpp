#include "libadarare/control/context.h"

#include <algorithm>
#include <cmath>

namespace adarare::control {
namespace {

constexpr size_t kRarityFeature = 1;

double ratio(uint64_t part, uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<uint64_t>(whole, 1));
}

}  // namespace

Context raw_context(const Telemetry& window) {
  Context raw = {0.2 * std::log1p(window.bits_rate()),
                 0.5 * std::log1p(window.rarity_rate()),
                 0.2 * std::log1p(window.throughput()),
                 std::log1p(ratio(window.queued_paths, window.active_paths)),
                 2 * ratio(window.favored_paths, window.queued_paths),
                 std::log1p(ratio(window.timeouts, window.execs))};
  for (double& value : raw) value = std::clamp(value, 0.0, 3.0);
  return raw;
}

Context smoothed_context(const Context& before, const Context& raw) {
  Context after;
  for (size_t i = 0; i < after.size(); ++i) after[i] = 0.7 * before[i] + 0.3 * raw[i];
  return after;
}

Context visible_context(Context context, const Parameters& parameters) {
  if (parameters.constant_context) return {1, 0, 0, 0, 0, 0};
  if (!parameters.rarity_context) context[kRarityFeature] = 0;
  return context;
}

}  // namespace adarare::control
