#include "libadarare/afl/startup.h"

#include <utility>

#include "libadarare/afl/darwin_stage.h"
#include "libadarare/afl/ensemble_role.h"
#include "libadarare/audit/files.h"
#include "libadarare/binary/target_tokens.h"
#include "libadarare/mutate/dictionary_file.h"
#include "libadarare/support/error.h"
#include "libadarare/support/hash.h"
#include "libadarare/support/process.h"

namespace adarare::afl {
namespace {

config::Settings read_settings(uint32_t afl_seed) {
  auto settings =
      config::Settings::resolve(config::Scope::kController, config::current_environment());
  for (const std::string& warning : settings.warnings()) warn(warning);
  if (!settings.has("AFL_ADARARE_SEED")) {
    settings.set("AFL_ADARARE_SEED", std::to_string(afl_seed), config::Source::kAflFuzz);
  }
  return settings;
}

mutate::Dictionary read_tokens(const Instance& instance) {
  constexpr size_t kMostWarnings = 10;
  mutate::Dictionary tokens;
  for (const std::string& argument : instance.dictionaries) {
    const std::vector<std::string> warnings = mutate::load_dictionary(argument, tokens);
    for (size_t i = 0; i < std::min(warnings.size(), kMostWarnings); ++i) warn(warnings[i]);
    if (warnings.size() > kMostWarnings) {
      warn(fmt::format("{}: {} more warnings.", argument, warnings.size() - kMostWarnings));
    }
  }
  if (!instance.target) return tokens;
  try {
    for (const std::string& token : binary::read_target_tokens(*instance.target)) tokens.add(token);
  } catch (const Error& problem) {
    warn(fmt::format("{} The target's own tokens are not used.", problem.what()));
  }
  return tokens;
}

// A target that the wrapper did not build is searched with what needs nothing from the compiler.
std::optional<search::Mechanisms> read_mechanisms(const Instance& instance,
                                                  const config::Settings& settings) {
  if (settings.real("AFL_ADARARE_SEARCH") == 0) return std::nullopt;
  search::Mechanisms mechanisms = {.frontier = settings.flag("AFL_ADARARE_FRONTIER"),
                                   .text = settings.flag("AFL_ADARARE_TEXT"),
                                   .focus = settings.flag("AFL_ADARARE_FOCUS"),
                                   .tuner = settings.flag("AFL_ADARARE_TUNER")};
  if (!instance.target) return mechanisms;
  try {
    if (const auto map = binary::read_program_map(*instance.target)) {
      mechanisms.prospects.emplace(*map);
    }
    if (settings.flag("AFL_ADARARE_SOLVER")) {
      mechanisms.comparisons = binary::read_comparison_table(*instance.target);
    }
  } catch (const Error& problem) {
    warn(fmt::format("{} The search goes on with less.", problem.what()));
  }
  return mechanisms;
}

// 0 for a target that cannot be read, which then counts as unchanged on a resume.
uint64_t hash_target(const Instance& instance) {
  try {
    return instance.target ? hash_file(*instance.target) : 0;
  } catch (const Error&) {
    return 0;
  }
}

// Since 4.30c a resume may skip the dry run, which is how we learn of coverage that the checkpoint
// lacks. Mutants would then be credited with it. afl-fuzz writes this cache just before our last
// checkpoint, and runs the queue again if it is gone.
void insist_on_dry_run_if_needed(const std::filesystem::path& folder, bool has_coverage) {
  const std::filesystem::path cache = folder / "fastresume.bin";
  std::error_code absent;
  if (!has_coverage ||
      last_write_time(cache, absent) > last_write_time(folder / audit::kCheckpointFile, absent)) {
    std::filesystem::remove(cache, absent);
  }
}

// Null if the controller is switched off.
std::unique_ptr<Session> start_session(Instance instance, uint32_t afl_seed) {
  config::Settings settings = read_settings(afl_seed);
  const std::string mode = settings.flag("AFL_BANDIT") ? settings.text("AFL_ADARARE_MODE") : "off";
  if (mode != "active" && instance.custom_mutators_only && !instance.has_other_mutators) {
    throw Error(
        "AFL_CUSTOM_MUTATOR_ONLY turns off AFL++'s mutations, and mode {} makes none, so nothing "
        "would be fuzzed. Unset it, or use AFL_BANDIT=1 and AFL_ADARARE_MODE=active.",
        mode);
  }
  const bool uses_tokens = mode == "active" && settings.flag("AFL_ADARARE_DICT_ENABLE");
  mutate::Dictionary tokens = uses_tokens ? read_tokens(instance) : mutate::Dictionary();
  auto mechanisms = mode == "active" ? read_mechanisms(instance, settings) : std::nullopt;

  // Even when off, or a later resume would take another campaign's files for this one's.
  if (!instance.resuming) audit::discard_earlier_run(instance.folder);
  if (mode == "off") return nullptr;

  const uint64_t target = hash_target(instance);
  audit::Inheritance earlier = audit::recover(instance.folder, target);
  for (const std::string& warning : earlier.warnings) warn(warning);
  insist_on_dry_run_if_needed(instance.folder, !earlier.coverage.edges.empty());
  return std::make_unique<Session>(std::move(instance), std::move(settings), std::move(tokens),
                                   std::move(mechanisms), target, std::move(earlier));
}

}  // namespace

Roles take_roles(uint32_t afl_seed) {
  Roles roles = {.steering = std::make_unique<Steering>()};
  const std::optional<Instance> instance = current_instance();
  if (!instance) return roles;

  const std::string ensemble = get_variable(kEnsembleVariable);
  const std::string steering = ensemble.empty() ? "controller" : get_variable(kSteeringVariable);
  if (steering == "darwin") {
    roles.steering = std::make_unique<DarwinStage>(read_tokens(*instance), Random(afl_seed));
  } else if (steering == "controller") {
    std::unique_ptr<Session> session = start_session(*instance, afl_seed);
    roles.controller = session.get();
    if (session) roles.steering = std::move(session);
  }
  if (!ensemble.empty()) {
    roles.steering = std::make_unique<EnsembleRole>(ensemble, std::move(roles.steering));
  }
  return roles;
}

}  // namespace adarare::afl
