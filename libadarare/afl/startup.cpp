#include "libadarare/afl/startup.h"

#include <utility>

#include "libadarare/afl/darwin_stage.h"
#include "libadarare/afl/ensemble_role.h"
#include "libadarare/audit/files.h"
#include "libadarare/audit/run_record.h"
#include "libadarare/binary/elf_section.h"
#include "libadarare/binary/target_tokens.h"
#include "libadarare/exec/sanitized_builds.h"
#include "libadarare/mutate/dictionary_file.h"
#include "libadarare/schedule/aimed_lines.h"
#include "libadarare/support/error.h"
#include "libadarare/support/hash.h"
#include "libadarare/support/process.h"

namespace adarare::afl {
namespace {

using engine::warn;

config::Settings read_settings(const Invocation& invocation, uint32_t afl_seed) {
  auto settings =
      config::Settings::resolve(config::Scope::kController, config::current_environment());
  for (const std::string& warning : settings.warnings()) warn(warning);
  if (!settings.has("AFL_ADARARE_SEED")) {
    settings.set("AFL_ADARARE_SEED", std::to_string(afl_seed), config::Source::kAflFuzz);
  }
  if (settings.text("AFL_ADARARE_CLOCK") == "auto" && invocation.is_meant_to_repeat) {
    settings.set("AFL_ADARARE_CLOCK", "executions", config::Source::kAflFuzz);
    warn(
        "with -s and -E, time is counted in executions, so that the run repeats. "
        "AFL_ADARARE_CLOCK=wall turns that off.");
  }
  return settings;
}

mutate::Dictionary read_tokens(const Invocation& invocation) {
  constexpr size_t kMostWarnings = 10;
  mutate::Dictionary tokens;
  for (const std::string& argument : invocation.dictionaries) {
    const std::vector<std::string> warnings = mutate::load_dictionary(argument, tokens);
    for (size_t i = 0; i < std::min(warnings.size(), kMostWarnings); ++i) warn(warnings[i]);
    if (warnings.size() > kMostWarnings) {
      warn(fmt::format("{}: {} more warnings.", argument, warnings.size() - kMostWarnings));
    }
  }
  if (!invocation.target) return tokens;
  try {
    for (const std::string& token : binary::read_target_tokens(*invocation.target))
      tokens.add(token);
  } catch (const Error& problem) {
    warn(fmt::format("{} The target's own tokens are not used.", problem.what()));
  }
  return tokens;
}

exec::Target described_target(const Invocation& invocation) {
  const FuzzArguments& arguments = invocation.arguments;
  return {Command(arguments.afl.begin() + arguments.target, arguments.afl.end()), {}};
}

std::shared_ptr<exec::HarnessMutator> start_harness_mutator(const Invocation& invocation,
                                                            const engine::Setup& setup,
                                                            bool searches) {
  if (!invocation.target || !exec::has_harness_mutator(*invocation.target) ||
      !setup.settings.flag("AFL_ADARARE_HARNESS_MUTATOR")) {
    return nullptr;
  }
  try {
    if (!searches) throw Error("only the search of the default profile calls it");
    return std::make_shared<exec::HarnessMutator>(described_target(invocation),
                                                  [](const std::string& text) { warn(text); });
  } catch (const Error& cause) {
    warn(fmt::format("the harness's own mutator is not used: {}.", cause.what()));
    return nullptr;
  }
}

// Those that the program is linked with. Its own loader is asked, so only a program that has one.
void add_shared_libraries(const Invocation& invocation, engine::ProgramFacts& facts) {
  if (!invocation.target || !binary::read_elf_section(*invocation.target, ".interp")) return;
  for (const auto& [name, file] : exec::shared_libraries(described_target(invocation))) {
    if (const auto map = binary::read_program_map(file)) {
      facts.reachability ? facts.reachability->add(*map) : (void)facts.reachability.emplace(*map);
    }
    const auto table = binary::read_comparison_table(file);
    if (!table || (facts.comparisons && facts.comparisons->add_library(*table))) continue;
    warn(fmt::format(
        "the comparisons in {} are not solved: {}.", name,
        facts.comparisons && facts.comparisons->has_gauges
            ? fmt::format("shared libraries have room for {} in all. Link it statically",
                          binary::kMostLibrarySites)
            : "the program has no room for them. Link it with this adarare-clang-lto"));
  }
}

// A target that the wrapper did not build is searched with what needs nothing from the compiler.
engine::ProgramFacts read_program_facts(const Invocation& invocation) {
  engine::ProgramFacts facts;
  if (!invocation.target) return facts;
  try {
    if (const auto map = binary::read_program_map(*invocation.target))
      facts.reachability.emplace(*map);
    facts.comparisons = binary::read_comparison_table(*invocation.target);
    if (facts.comparisons && !facts.comparisons->has_gauges) {
      warn(
          "an earlier adarare-clang-lto linked the target, so there is no feedback beyond edges. "
          "Link it again to have that.");
    }
    add_shared_libraries(invocation, facts);
  } catch (const Error& problem) {
    warn(fmt::format("{} The search goes on with less.", problem.what()));
  }
  return facts;
}

// A list that cannot be read stops the run. One list serves many targets, so one that has none of
// its lines is fuzzed as usual.
std::optional<schedule::Aim::Lines> read_aim(const Invocation& invocation,
                                             const std::filesystem::path& list, bool searches) {
  const std::vector<schedule::AimedLines> lines = schedule::read_aimed_lines(list);
  try {
    if (!searches) throw Error("the search is off, as in any profile but the default.");
    auto table = invocation.target ? binary::read_line_table(*invocation.target) : std::nullopt;
    if (!table) throw Error("the target has no line table. Build it with adarare-clang-lto -g.");
    auto spots = schedule::find_spots(*table, lines);
    if (spots.empty()) throw Error("none of the lines has code in the target.");
    return schedule::Aim::Lines{std::move(*table), std::move(spots)};
  } catch (const Error& cause) {
    warn(fmt::format("the search is not aimed: {}", cause.what()));
    return std::nullopt;
  }
}

// 0 for a target that cannot be read, which then counts as unchanged on a resume.
uint64_t hash_target(const Invocation& invocation) {
  try {
    return invocation.target ? hash_file(*invocation.target) : 0;
  } catch (const Error&) {
    return 0;
  }
}

// Since 4.30c a resume may skip the dry run, which is how we learn of coverage that the checkpoint
// lacks. Mutants would then be credited with it. afl-fuzz writes this cache just before our last
// checkpoint, and runs the queue again if it is gone. An aim always needs the dry run.
void insist_on_dry_run_if_needed(const std::filesystem::path& folder, bool is_needed) {
  const std::filesystem::path cache = folder / "fastresume.bin";
  std::error_code absent;
  if (is_needed ||
      last_write_time(cache, absent) > last_write_time(folder / audit::kCheckpointFile, absent)) {
    std::filesystem::remove(cache, absent);
  }
}

}  // namespace

Library::Library(uint32_t afl_seed)
    : invocation(current_invocation()),
      // A mutator before us may have changed our input in place, and that change must stand.
      attribution(invocation && invocation->has_frameshift && invocation->lists_us_first),
      steering(std::make_unique<Steering>()) {
  if (!invocation) return;
  const std::string ensemble = get_variable(kEnsembleVariable);
  const std::string role = ensemble.empty() ? "controller" : get_variable(kSteeringVariable);
  if (role == "darwin") {
    steering =
        std::make_unique<DarwinStage>(read_tokens(*invocation), Random(afl_seed), attribution);
  } else if (role == "controller") {
    std::unique_ptr<Session> started = start_session(afl_seed);
    session = started.get();
    if (started) steering = std::move(started);
  }
  if (!ensemble.empty()) {
    steering = std::make_unique<EnsembleRole>(ensemble, std::move(steering), attribution);
  }
  audit::forget_run(invocation->folder);
  if (session != nullptr) audit::record_run(invocation->folder, invocation->target.value_or(""));
}

// Null if both the controller and the search are switched off.
std::unique_ptr<Session> Library::start_session(uint32_t afl_seed) {
  const Invocation& afl = invocation.value();
  engine::Setup setup = {.folder = afl.folder, .settings = read_settings(afl, afl_seed)};
  const engine::Duties duties(setup.settings);
  needs_another_mutator_ = afl.custom_mutators_only && !duties.mutates();
  if (duties.mutates() && setup.settings.flag("AFL_ADARARE_DICT_ENABLE")) {
    setup.tokens = read_tokens(afl);
  }
  if (duties.searches) setup.program = read_program_facts(afl);
  setup.program.mutator = start_harness_mutator(afl, setup, duties.searches);
  if (setup.settings.has(schedule::kAimSetting)) {
    setup.program.aim = read_aim(afl, setup.settings.text(schedule::kAimSetting), duties.searches);
  }
  const bool is_aimed = setup.program.aim.has_value();
  if (duties.searches && afl.has_frameshift && !afl.lists_us_first) {
    warn(
        "FrameShift may overwrite the search's inputs. List libadarare.so first in "
        "AFL_CUSTOM_MUTATOR_LIBRARY, or set AFL_FRAMESHIFT_DISABLE=1.");
  }

  // Even when off, or a later resume would take another campaign's files for this one's.
  if (!afl.resuming) audit::discard_earlier_run(afl.folder);
  if (!duties.controls && !duties.searches) return nullptr;

  setup.target = hash_target(afl);
  setup.earlier = audit::recover(afl.folder, setup.target);
  for (const std::string& warning : setup.earlier.warnings) warn(warning);
  auto started = std::make_unique<Session>(afl, std::move(setup), attribution);
  insist_on_dry_run_if_needed(afl.folder, started->engine().edges().covered() == 0 || is_aimed);
  return started;
}

void Library::check_that_something_mutates() {
  if (!std::exchange(needs_another_mutator_, false) || another_mutator_makes_inputs()) return;
  throw Error(
      "AFL_CUSTOM_MUTATOR_ONLY turns off AFL++'s mutations, and with these settings we make none, "
      "so nothing "
      "would be fuzzed. Unset it, or use AFL_BANDIT=1 and AFL_ADARARE_MODE=active.");
}

}  // namespace adarare::afl
