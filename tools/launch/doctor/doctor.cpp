#include "tools/launch/doctor/doctor.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "libadarare/afl/programs/compiler.h"
#include "libadarare/afl/programs/programs.h"
#include "libadarare/config/settings.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/installation.h"
#include "libadarare/support/json.h"
#include "libadarare/support/process.h"
#include "libadarare/support/scratch_folder.h"
#include "libadarare/support/text.h"
#include "tools/launch/machine.h"
#include "tools/results/triage/symbols.h"

namespace adarare::doctor {
namespace {

enum class Level : uint8_t { kOk, kNote, kProblem };

struct Check {
  std::string subject;
  Level level = Level::kOk;
  std::string text;  // for a problem, the cure too
};

struct Diagnosis {
  std::optional<std::string> afl_fuzz;
  std::optional<std::string> afl_version;
  std::optional<bool> patched;
  std::optional<int> llvm;
  std::optional<std::string> plugin;  // the one that matches
  std::vector<Check> checks;
};

namespace fs = std::filesystem;

std::string version_text(int version) {
  return fmt::format("{}.{:02}", version / 100, version % 100);
}

// Each of these returns what it found, or throws Error with the cause and the cure.

std::string check_afl_fuzz(Diagnosis& found) {
  const fs::path program = afl::find_afl_program("afl-fuzz");
  found.afl_fuzz = program;
  const std::optional<int> version = afl::afl_version(program);
  if (version) found.afl_version = version_text(*version);
  if (!version || *version < 404) {
    throw Error("{} is not AFL++ 4.04c or later. Install afl++, or set AFL_PATH to a newer one.",
                program.string());
  }
  found.patched = afl::is_patched(program);
  return fmt::format("{} is AFL++ {}, {}", program.string(), *found.afl_version,
                     *found.patched ? "patched: the arms steer its own stages"
                                    : "stock: the arms steer AdaRare's own havoc stage");
}

std::string check_compiler(Diagnosis& found) {
  const fs::path program = afl::find_afl_compiler(afl::Language::kC);
  const afl::AflBuild build = afl::describe_afl_compiler(program);
  found.llvm = build.llvm_major;
  const std::string version = version_text(build.version);
  if (found.afl_version && version != found.afl_version) {
    throw Error(
        "{} is AFL++ {}, but afl-fuzz is {}, and may not run what it builds. Build both in the "
        "folder that AFL_PATH names.",
        program.string(), version, *found.afl_version);
  }
  return fmt::format("{} is AFL++ {} on LLVM {}", program.string(), version, build.llvm_major);
}

std::string check_plugin(Diagnosis& found) {
  found.plugin = pass_plugin(*found.llvm);
  return fmt::format("{} matches", *found.plugin);
}

std::string check_trial_link(Diagnosis& /*found*/) {
  const ScratchFolder folder;
  const fs::path source = folder.path() / "trial.c";
  const fs::path program = folder.path() / "trial";
  replace_file(source, "int main(int count, char** words) { return count > 1 && *words[1]; }\n");
  const std::string output = capture_output(
      {installation_root() / "bin/adarare-clang-lto", source, "-o", program},
      {"AFL_QUIET=1", "PATH=" + get_variable("PATH"), "AFL_PATH=" + get_variable("AFL_PATH")});
  if (!fs::exists(program)) {
    throw Error(
        "the wrapper cannot build a program. Install clang and lld for that LLVM, or mend "
        "what it says: {}",
        trim(output));
  }
  return "the wrapper builds a program";
}

std::string check_library(Diagnosis& /*found*/) {
  const fs::path library = own_library("libadarare.so");
  if (dlopen(library.c_str(), RTLD_NOW) == nullptr) {
    throw Error("{}. Build or install AdaRare again.", dlerror());
  }
  return fmt::format("{} loads", library.string());
}

std::string check_symbolizer(Diagnosis& /*found*/) { return triage::find_symbolizer(); }

std::string check_settings(Diagnosis& found) {
  const config::Environment environment = config::current_environment();
  config::Settings::resolve(config::Scope::kCompiler, environment);
  const auto settings = config::Settings::resolve(config::Scope::kController, environment);
  for (const std::string& warning : settings.warnings()) {
    found.checks.push_back({"settings", Level::kNote, warning});
  }
  return fmt::format("valid, under the profile {}", settings.text("ADARARE_PROFILE"));
}

void note_machine(Diagnosis& found) {
  for (const auto& [variable, reason] : launch::assumptions_for({})) {
    found.checks.push_back({"machine", Level::kNote,
                            fmt::format("`adarare fuzz` will set {}=1: {}", variable, reason)});
  }
}

Diagnosis diagnose() {
  Diagnosis found;
  const auto passes = [&](const char* subject, std::string (*check)(Diagnosis&)) {
    try {
      std::string text = check(found);
      found.checks.push_back({subject, Level::kOk, std::move(text)});
    } catch (const Error& problem) {
      found.checks.push_back({subject, Level::kProblem, problem.what()});
    }
    return found.checks.back().level == Level::kOk;
  };
  passes("afl-fuzz", check_afl_fuzz);
  if (passes("compiler", check_compiler) && passes("plugin", check_plugin)) {
    passes("trial", check_trial_link);
  }
  passes("library", check_library);
  passes("symbolizer", check_symbolizer);
  passes("settings", check_settings);
  note_machine(found);
  return found;
}

const char* level_name(Level level) {
  return std::array{"ok", "note", "problem"}.at(static_cast<size_t>(level));
}

Json diagnosis_json(const Diagnosis& found, bool ok) {
  Json json = {{"format", 1},
               {"ok", ok},
               {"afl_fuzz", or_null(found.afl_fuzz)},
               {"afl_version", or_null(found.afl_version)},
               {"patched", or_null(found.patched)},
               {"llvm", or_null(found.llvm)},
               {"plugin", or_null(found.plugin)}};
  for (const Check& check : found.checks) {
    json["checks"].push_back(
        {{"subject", check.subject}, {"level", level_name(check.level)}, {"text", check.text}});
  }
  return json;
}

}  // namespace

bool show_diagnosis(bool json) {
  const Diagnosis found = diagnose();
  const bool ok = std::none_of(found.checks.begin(), found.checks.end(),
                               [](const Check& check) { return check.level == Level::kProblem; });
  if (json) {
    fmt::print("{}", json_text(diagnosis_json(found, ok)));
    return ok;
  }
  for (const Check& check : found.checks) {
    fmt::print("{:<8} {:<11} {}\n", level_name(check.level), check.subject, printable(check.text));
  }
  return ok;
}

}  // namespace adarare::doctor
