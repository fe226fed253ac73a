#include "libadarare/control/parameters.h"

namespace adarare::control {
namespace {

Policy read_policy(const config::Settings& settings) {
  const std::string name = settings.text("AFL_ADARARE_POLICY");
  if (name == "random_profile") return Policy::kRandom;
  if (name == "round_robin_profile") return Policy::kRoundRobin;
  if (name == "static_profile") return Policy::kStatic;
  return Policy::kLinUcb;
}

}  // namespace

Parameters::Parameters(const config::Settings& settings)
    : policy(read_policy(settings)),
      static_arm(settings.has("AFL_ADARARE_STATIC_ARM")
                     ? static_cast<int>(settings.integer("AFL_ADARARE_STATIC_ARM")) - 1
                     : 0),
      discount(settings.real("AFL_BANDIT_DISCOUNT")),
      alpha(settings.real("AFL_ADARARE_ALPHA")),
      ridge(settings.real("AFL_ADARARE_RIDGE")),
      warmup_pulls(settings.integer("AFL_ADARARE_WARMUP_PULLS")),
      revisit_sec(static_cast<double>(settings.integer("AFL_ADARARE_REVISIT_MS")) / 1000),
      delegation(settings.flag("AFL_ADARARE_ENABLE_A6")),
      rarity_context(settings.flag("AFL_ADARARE_RARITY_CONTEXT")),
      constant_context(settings.text("AFL_ADARARE_CONTEXT_MODE") == "constant"),
      shared_reward(settings.text("AFL_ADARARE_REWARD") == "shared") {
  for (int id = 0; id < kKnobArms; ++id) arms.at(id) = read_arm(settings, id);
}

}  // namespace adarare::control
