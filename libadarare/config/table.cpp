#include "libadarare/config/table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <limits>

namespace adarare::config {
namespace {

constexpr int64_t kLargestSeed = std::numeric_limits<int64_t>::max();

std::vector<Setting> controller_settings() {
  return {
      {"ADARARE_PROFILE", "default", text_rule("a profile's name, or a path"),
       "The file of settings to start from."},
      {"AFL_BANDIT", "1", boolean_rule(),
       "0 leaves out the controller and its log. The search goes on, unsteered."},
      {"AFL_BANDIT_WINDOW_MS", "5000", integer_rule(50, 3'600'000),
       "Milliseconds between decisions."},
      {"AFL_BANDIT_DISCOUNT", "0.99", positive_real_rule(1),
       "The share of what it has learned that each arm keeps from one window to the next."},
      {"AFL_ADARARE_MODE", "active", choice_rule({"active", "shadow", "off"}),
       "shadow learns and logs but steers nothing; off does nothing."},
      {"AFL_ADARARE_POLICY", "linucb",
       choice_rule({"linucb", "random_profile", "round_robin_profile", "static_profile"}),
       "How the next arm is chosen."},
      {"AFL_ADARARE_STATIC_ARM", "", integer_rule(1, kKnobArms),
       "The arm that static_profile runs."},
      {"AFL_ADARARE_CLOCK", "wall", choice_rule({"wall", "executions", "auto"}),
       "executions counts each as 0.1 ms, so that a fixed seed repeats. auto does so when afl-fuzz "
       "has both -s and -E."},
      {"AFL_ADARARE_REWARD", "per_arm", choice_rule({"per_arm", "shared"}),
       "shared scores every arm against the latest windows of all, and new edges above hit "
       "counts."},
      {"AFL_ADARARE_ALPHA", "0.6", real_rule(0, 100), "The weight of uncertainty in a score."},
      {"AFL_ADARARE_RIDGE", "10", real_rule(0.001, 1'000'000),
       "How strongly each model is held near zero."},
      {"AFL_ADARARE_WARMUP_PULLS", "2", integer_rule(0, 1'000'000),
       "Windows that each arm gets before scores count."},
      {"AFL_ADARARE_REVISIT_MS", "180000", integer_rule(0, 31'536'000'000),
       "The least time between two revisits while nothing is being found."},
      {"AFL_ADARARE_ENABLE_A6", "1", boolean_rule(), "0 leaves out the arm that delegates."},
      {"AFL_ADARARE_DICT_ENABLE", "1", boolean_rule(),
       "0 asks for no tokens; AFL++'s own stages use theirs as usual."},
      {"AFL_ADARARE_CMP_REWARD", "1", boolean_rule(), "0 gives progress on comparisons no weight."},
      {"AFL_ADARARE_RARITY_CONTEXT", "1", boolean_rule(), "0 holds x_vr at zero."},
      {"AFL_ADARARE_RARITY_REWARD", "1", boolean_rule(), "0 gives rarity no weight."},
      {"AFL_ADARARE_TELEMETRY", "1", boolean_rule(),
       "0 hides coverage, rarity and progress on comparisons from the controller."},
      {"AFL_ADARARE_CONTEXT_MODE", "dynamic", choice_rule({"dynamic", "constant"}),
       "constant hides the campaign's state from the models."},
      {"AFL_ADARARE_SEARCH", "0", or_auto(real_rule(0, 99)),
       "0 leaves the search out. auto gives it the time that the arm says, and a number that "
       "percentage of all executions."},
      {"AFL_ADARARE_BESIDE_MUTATOR", "0", boolean_rule(),
       "1 makes inputs even when AFL_CUSTOM_MUTATOR_ONLY leaves that to another mutator."},
      {"AFL_ADARARE_BATCH", "1", boolean_rule(),
       "0 has afl-fuzz run every input, rather than the search run its own in batches."},
      {"AFL_ADARARE_SANITIZE_BUDGET", "0", real_rule(0, 90),
       "The percentage of the time in which the twin, or the sanitizers' families, run inputs."},
      {"AFL_ADARARE_FRONTIER", "1", boolean_rule(),
       "0 has the search mutate the seed that afl-fuzz picked."},
      {"AFL_ADARARE_SOLVER", "1", boolean_rule(), "0 has the search solve no comparisons."},
      {"AFL_ADARARE_HARNESS_MUTATOR", "1", boolean_rule(),
       "0 has the search leave a harness's LLVMFuzzerCustomMutator unused."},
      {"AFL_ADARARE_TEXT", "1", boolean_rule(), "0 has the search treat text as any other bytes."},
      {"AFL_ADARARE_FOCUS", "1", boolean_rule(),
       "0 keeps the search from favouring the bytes where a seed differs from its parent."},
      {"AFL_ADARARE_TUNER", "1", boolean_rule(),
       "0 has the search choose its operators and their number at random."},
      {"AFL_ADARARE_CUT_SLOW", "1", boolean_rule(),
       "0 gives every mutant in a batch the whole timeout, however much time such runs take."},
      {"AFL_ADARARE_DISTANCE", "1", boolean_rule(),
       "0 keeps no input for coming nearer to turning a comparison."},
      {"AFL_ADARARE_DATA", "1", boolean_rule(),
       "0 keeps no input for reading a new entry of a constant table."},
      {"AFL_ADARARE_HEADROOM", "1", boolean_rule(),
       "0 keeps no input for a higher index, size, length or loop count."},
      {"AFL_ADARARE_RESTARTS", "1", boolean_rule(),
       "0 has the search never start again from a small part of the corpus."},
      {"AFL_ADARARE_SIZE_FIELDS", "1", boolean_rule(),
       "0 has the search learn and repair no sizes and offsets."},
      {"AFL_ADARARE_CHECKSUMS", "1", boolean_rule(), "0 has the search repair no checksums."},
      {"ADARARE_AIM", "", text_rule("a path"),
       "A file of source lines, each as PATH:LINE, for the search to aim at. --diff sets it."},
      {"AFL_ADARARE_SEED", "", integer_rule(0, kLargestSeed),
       "Seeds the library's random numbers. Without it, afl-fuzz does."},
  };
}

struct Knob {
  std::string_view name;
  std::array<std::string_view, kKnobArms> fallbacks;
  Rule rule;
  std::string_view meaning;
};

std::vector<Knob> arm_knobs() {
  const Rule factor = real_rule(0.01, 100);
  const Rule weight = real_rule(0, 100);
  // clang-format off
  return {
      {"DICT_PROB", {"5", "45", "20", "12", "8"}, real_rule(0, 100),
       "The percentage of mutation steps that use a token."},
      {"HAVOC", {"1.2", "1.05", "1.1", "1.18", "0.95"}, real_rule(0.1, 16),
       "Multiplies the stacked steps of an input, and the energy of a seed."},
      {"FAVORED", {"1", "1", "2", "2", "0.5"}, factor,
       "Multiplies a favoured seed's chance of being picked."},
      {"UNFUZZED", {"2", "1", "1", "1", "2"}, factor,
       "Multiplies an unfuzzed seed's chance of being picked."},
      {"BOOST_SHAPE", {"linear", "log", "linear", "tail", "linear"},
       choice_rule({"linear", "log", "tail"}),
       "f(z) in the energy boost, 1 + gain * f(z): z, ln(1 + 2z) or max(0, z - 0.8)."},
      {"BOOST_GAIN", {"0.5", "2", "1", "2", "0"}, weight, "The gain in the energy boost."},
      {"BOOST_CAP", {"2", "5", "3", "3", "1"}, real_rule(1, 100), "The largest energy boost."},
      {"WEIGHT_EDGES", {"0.55", "0.35", "0.45", "0.7", "0.4"}, weight,
       "The reward's weight for new coverage."},
      {"WEIGHT_RARITY", {"0.15", "0.5", "0.4", "0.2", "0.35"}, weight,
       "The reward's weight for rarity."},
      {"WEIGHT_THRPT", {"0.3", "0.15", "0.15", "0.1", "0.25"}, weight,
       "The reward's weight for lost throughput."},
      {"WEIGHT_CMP", {"0.35", "0.35", "0.7", "0.35", "0.35"}, weight,
       "The reward's weight for progress on comparisons."},
      {"IDLE_PENALTY", {"1.1", "0.9", "1", "1", "0.6"}, weight,
       "Multiplies the penalty for a window without progress."},
      {"SEEDS", {"fast", "frontier", "frontier", "recent", "neglected"},
       choice_rule({"frontier", "fast", "recent", "neglected"}),
       "Which seeds the search leans towards."},
      {"OPERATORS", {"bytes", "structure", "any", "any", "random"},
       choice_rule({"any", "bytes", "structure", "random"}),
       "Which groups of operators the search's havoc chooses among. random sets its learning aside."},
      {"TIME_AFL", {"10", "10", "10", "5", "25"}, weight,
       "The weight of AFL++'s stages in the split of time, under AFL_ADARARE_SEARCH=auto."},
      {"TIME_HAVOC", {"85", "80", "25", "80", "60"}, weight,
       "The weight of the search's havoc in the split of time."},
      {"TIME_SOLVER", {"5", "10", "65", "15", "15"}, weight,
       "The weight of the solver in the split of time."},
      {"TIME_PURSUIT", {"60", "60", "60", "60", "60"}, weight,
       "The weight of pursuit in the split of time, once the edges have dried up."},
      {"TIME_RESTART", {"90", "90", "90", "90", "90"}, weight,
       "The weight of restarts in the split of time, once the edges have dried up."},
      {"TIME_REPAIR", {"20", "20", "20", "20", "20"}, weight,
       "The weight of each stage that repairs mutants, once the edges have dried up."},
  };
  // clang-format on
}

std::vector<Setting> compiler_settings() {
  return {
      {"ADARARE_CS_POLICY", "predictive",
       choice_rule({"predictive", "random", "top", "bottom", "uniform", "off"}),
       "Which call sites get a clone first."},
      {"ADARARE_CS_BUDGET", "auto", budget_rule(),
       "The size of the map, originals included. auto adds a quarter or 512, up to 256K."},
      {"ADARARE_CS_FILL", "0", boolean_rule(),
       "1 spends what is left of the budget on sites of priority 0 and on demoted ones."},
      {"ADARARE_CS_ANALYSIS", "flow", choice_rule({"flow", "andersen"}),
       "andersen ignores the order of statements."},
      {"ADARARE_CS_PROMOTE", "0", integer_rule(0, 64),
       "Indirect calls with at most this many targets become guarded direct calls."},
      {"ADARARE_CS_SEED", "0", integer_rule(0, kLargestSeed), "Seeds the random policy."},
      {"ADARARE_CS_REPORT", "", text_rule("a path"), "Where to write the JSON report of a link."},
      {"ADARARE_COMPARISONS", "1", boolean_rule(),
       "0 leaves out the code that shows the fuzzer the operands of comparisons."},
      {"ADARARE_PROBES", "1", boolean_rule(),
       "0 leaves out the code that shows it indexes, reads of tables, sizes and loop counts."},
      {"ADARARE_SANITIZE", "1", boolean_rule(),
       "0 leaves out the twin: the same program with AddressSanitizer, kept inside it."},
      {"ADARARE_SANITIZE_IGNORE", "", text_rule("a path"),
       "Functions and files that the twin does not check, as for -fsanitize-ignorelist."},
  };
}

std::vector<Setting> build_table() {
  std::vector<Setting> table = controller_settings();
  const std::vector<Knob> knobs = arm_knobs();
  for (int arm = 1; arm <= kKnobArms; ++arm) {
    for (const Knob& knob : knobs) {
      table.push_back({arm_setting(arm, knob.name), std::string(knob.fallbacks.at(arm - 1)),
                       knob.rule, std::string(knob.meaning), Scope::kController, arm});
    }
  }
  for (Setting& setting : compiler_settings()) {
    setting.scope = Scope::kCompiler;
    table.push_back(std::move(setting));
  }
  return table;
}

std::string help_entry(std::string_view name, std::string_view fallback, std::string_view meaning,
                       const Rule& rule) {
  return fmt::format("  {} [{}]\n      {}\n      Takes {}.\n", name,
                     fallback.empty() ? "unset" : fallback, meaning, rule.allowed);
}

}  // namespace

std::string arm_setting(int arm, std::string_view knob) {
  return fmt::format("AFL_ADARARE_A{}_{}", arm, knob);
}

const std::vector<Setting>& all_settings() {
  static const std::vector<Setting> table = build_table();
  return table;
}

const Setting* find_setting(std::string_view name) {
  const std::vector<Setting>& table = all_settings();
  const auto found = std::find_if(table.begin(), table.end(),
                                  [&](const Setting& setting) { return setting.name == name; });
  return found == table.end() ? nullptr : &*found;
}

std::string settings_help(Scope scope) {
  std::string help;
  for (const Setting& setting : all_settings()) {
    if (setting.scope != scope || setting.arm != 0) continue;
    help += help_entry(setting.name, setting.fallback, setting.meaning, setting.rule);
  }
  if (scope != Scope::kController) return help;

  help += "\n  Each arm has these, with n from 1 to 5:\n";
  for (const Knob& knob : arm_knobs()) {
    help += help_entry(fmt::format("AFL_ADARARE_An_{}", knob.name),
                       fmt::format("{}", fmt::join(knob.fallbacks, ", ")), knob.meaning, knob.rule);
  }
  return help;
}

}  // namespace adarare::config
