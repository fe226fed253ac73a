#include "tools/ensemble/engines/plan.h"

#include <utility>

#include "libadarare/afl/programs/input_file.h"
#include "libadarare/afl/turn_board.h"
#include "libadarare/config/environment.h"
#include "libadarare/config/settings.h"
#include "libadarare/support/inherited_file.h"
#include "libadarare/support/process.h"
#include "tools/ensemble/engines/requirements.h"
#include "tools/launch/conventions.h"
#include "tools/launch/machine.h"
#include "tools/launch/mutator_list.h"

namespace adarare::engines {

namespace fs = std::filesystem;

Plan::Plan(Description description, Job job, std::string_view dictionary)
    : description_(std::move(description)),
      job_(std::move(job)),
      target_variables_(job_.variables) {
  find_fuzzer();
  find_builds();
  values_["arguments"] = afl::with_input_file(job_.arguments, description_.input_file);
  values_["timeout_ms"] = {std::to_string(job_.timeout.count())};
  values_["timeout_s"] = {
      std::to_string(std::chrono::ceil<std::chrono::seconds>(job_.timeout).count())};
  values_["memory_mb"] = {std::to_string(job_.memory_limit_mb)};
  values_["max_len"] = {std::to_string(job_.max_len.value_or(mutate::kMaxInputSize))};
  if (dictionary.empty()) {
    description_.dictionary.clear();
  } else {
    dictionary_ = memory_file(dictionary);
    values_["file"] = {path_through_us(dictionary_)};
  }
  if (afl::names_input_file(job_.arguments)) description_.no_input_file.clear();
  if (description_.suspension == Suspension::kLibrary) prepare_afl();
  if (description_.suspension == Suspension::kAlarm) prepare_alarm();
}

exec::Launch Plan::launch(const fs::path& folder, int core, const Limits& limits) const {
  Values values = values_;
  values["folder"] = {folder};
  values["seeds"] = {folder / "seeds"};
  values["imports"] = {folder / "imports"};
  values["max_size"] = {std::to_string(limits.max_size)};
  // Without a dry run, afl-fuzz has no times to choose from.
  const bool afl_chooses = job_.may_tighten_timeout && !limits.keeps_timeout &&
                           get_variable("AFL_NO_STARTUP_CALIBRATION").empty();
  values["afl_timeout"] = afl_chooses ? Words() : Words{"-t", values["timeout_ms"].front()};
  values["options"] = fill_in(description_.options, values);
  values["dictionary"] = fill_in(description_.dictionary, values);
  values["no_input_file"] = fill_in(description_.no_input_file, values);

  exec::Launch launch = {.command = fill_in(description_.command, values),
                         .environment = environment_,
                         .log = folder / "log",
                         .core = core,
                         .memory_limit_mb = job_.memory_limit_mb};
  for (const auto& [name, value] : description_.environment) {
    const bool hide = config::alarms_afl(name);
    launch.environment.emplace(hide ? config::hidden_name(name) : name,
                               fill_in_text(value, values));
  }
  if (description_.suspension == Suspension::kLibrary) {
    launch.environment[afl::kEnsembleVariable] = folder;
  } else if (description_.command.front() == "{target}") {
    // It has a limit of its own, which should strike first, because that saves the input.
    launch.memory_limit_mb *= 2;
    launch.limit_program_too = true;
  }
  // afl-fuzz has the job's already, and sets those of AFL_TARGET_ENV itself.
  if (description_.suspension != Suspension::kLibrary) target_variables_.add_to(launch);
  return launch;
}

void Plan::find_builds() {
  values_["target"] = {require_target(job_.target, description_)};
  Words words = description_.command;
  for (const Words* more :
       {&description_.options, &description_.dictionary, &description_.no_input_file}) {
    words.insert(words.end(), more->begin(), more->end());
  }
  for (const auto& [name, value] : description_.environment) words.push_back(value);
  for (const std::string& word : words) {
    for (const std::string& name : placeholders_in(word)) {
      fixes_size_ = fixes_size_ || name == "max_size";
      if (name.starts_with("build:")) values_[name] = {require_build(job_.target, name.substr(6))};
    }
  }
}

void Plan::find_fuzzer() {
  std::string& program = description_.command.front();
  if (program == "{target}") return;
  values_["program"] = {require_program(program)};
  program = "{program}";
}

void Plan::prepare_afl() {
  const std::string variable = "AFL_CUSTOM_MUTATOR_LIBRARY";
  const auto described = description_.environment.find(variable);
  std::string others =
      described == description_.environment.end() ? get_variable(variable) : described->second;
  if (!description_.mutator.empty()) {
    others += ";" + list_safe_path(require_mutator(description_.mutator));
  }
  environment_[variable] =
      launch::mutator_list(list_safe_path(require_own_library("libadarare.so")), others);
  environment_[afl::kSteeringVariable] = description_.steering;

  const config::Environment settings = config::current_environment();
  if (description_.steering == "controller") {
    config::Settings::resolve(config::Scope::kController, settings);  // Throws for a bad one.
  }
  for (const auto& [name, value] : settings) {
    if (!config::alarms_afl(name)) continue;
    environment_[name] = "";
    if (!description_.environment.contains(name)) environment_[config::hidden_name(name)] = value;
  }

  if (job_.max_len) environment_["AFL_INPUT_LEN_MAX"] = values_["max_len"].front();
  for (const auto& [name, value] :
       launch::variables_for_afl(job_.variables, values_["target"].front())) {
    if (!description_.environment.contains(name)) environment_[name] = value;
  }

  environment_["AFL_NO_AFFINITY"] = "1";
  environment_["AFL_TRY_AFFINITY"] = "";
  for (const auto& [name, reason] : launch::assumptions_for({.user_chose_core = true})) {
    environment_[name] = "1";
    notes_.push_back(fmt::format("assuming {}=1: {}", name, reason));
  }
}

void Plan::prepare_alarm() {
  environment_["LD_PRELOAD"] = target_variables_.value_of("LD_PRELOAD") + ":" +
                               list_safe_path(require_own_library("libalarm_pause.so"));
  // A shared ASan runtime objects to any preloaded library.
  description_.environment.emplace("ASAN_OPTIONS", "{users_asan_options}");
  values_["users_asan_options"] = {target_variables_.value_of("ASAN_OPTIONS")};
  description_.environment["ASAN_OPTIONS"] += ":verify_asan_link_order=0";
  environment_["ADARARE_INTERNAL_TIMEOUT_S"] = values_["timeout_s"].front();
}

std::string Plan::list_safe_path(const fs::path& file) {
  return held_folders_.emplace_back(file.parent_path()).path() / file.filename();
}

}  // namespace adarare::engines
