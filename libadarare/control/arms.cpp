#include "libadarare/control/arms.h"

#include <algorithm>
#include <cmath>

namespace adarare::control {
namespace {

double shaped(BoostShape shape, double z) {
  constexpr double kTailStart = 0.8;
  switch (shape) {
    case BoostShape::kLog:
      return std::log1p(2 * z);
    case BoostShape::kTail:
      return std::max(0.0, z - kTailStart);
    default:
      return z;
  }
}

RewardWeights normalised(RewardWeights weights) {
  const double sum = weights.edges + weights.rarity + weights.throughput + weights.cmp;
  if (sum == 0) return weights;
  return {weights.edges / sum, weights.rarity / sum, weights.throughput / sum, weights.cmp / sum,
          weights.idle};
}

}  // namespace

double Knobs::pick_factor(bool is_favored, bool is_fuzzed) const {
  return (is_favored ? favored : 1) * (is_fuzzed ? 1 : unfuzzed);
}

double Knobs::energy_factor(double z) const {
  return havoc * std::min(boost_cap, 1 + boost_gain * shaped(boost_shape, z));
}

Arm read_arm(const config::Settings& settings, int id) {
  const auto knob = [&](std::string_view name) {
    return settings.real(config::arm_setting(id + 1, name));
  };
  const auto switched = [&](std::string_view name, std::string_view on) {
    return settings.flag(on) ? knob(name) : 0.0;
  };
  const auto choice = [&](std::string_view name, const auto& names) {
    return std::ranges::find(names, settings.text(config::arm_setting(id + 1, name))) -
           names.begin();
  };
  constexpr std::array<std::string_view, 3> kShapeNames = {"linear", "log", "tail"};
  const schedule::Strategy strategy = {
      .seeds = static_cast<schedule::SeedChoice>(choice("SEEDS", schedule::kSeedChoiceNames)),
      .operators = static_cast<schedule::Operators>(choice("OPERATORS", schedule::kOperatorsNames)),
      .time = {knob("TIME_AFL"), knob("TIME_HAVOC"), knob("TIME_SOLVER"), 0, knob("TIME_PURSUIT"),
               knob("TIME_RESTART"), knob("TIME_REPAIR"), knob("TIME_REPAIR")}};
  const Knobs knobs = {.token_percent = switched("DICT_PROB", "AFL_ADARARE_DICT_ENABLE"),
                       .havoc = knob("HAVOC"),
                       .favored = knob("FAVORED"),
                       .unfuzzed = knob("UNFUZZED"),
                       .boost_shape = static_cast<BoostShape>(choice("BOOST_SHAPE", kShapeNames)),
                       .boost_gain = knob("BOOST_GAIN"),
                       .boost_cap = knob("BOOST_CAP"),
                       .strategy = strategy};
  return {knobs, normalised({.edges = knob("WEIGHT_EDGES"),
                             .rarity = switched("WEIGHT_RARITY", "AFL_ADARARE_RARITY_REWARD"),
                             .throughput = knob("WEIGHT_THRPT"),
                             .cmp = switched("WEIGHT_CMP", "AFL_ADARARE_CMP_REWARD"),
                             .idle = knob("IDLE_PENALTY")})};
}

std::string arm_name(int id) { return "A" + std::to_string(id + 1); }

}  // namespace adarare::control
