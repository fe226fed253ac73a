#include "tools/engines/plan.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "libadarare/afl/programs.h"
#include "libadarare/config/environment.h"
#include "libadarare/config/settings.h"
#include "libadarare/host/turn_board.h"
#include "libadarare/support/error.h"
#include "libadarare/support/inherited_file.h"
#include "libadarare/support/installation.h"
#include "libadarare/support/process.h"
#include "tools/build/families.h"
#include "tools/launch/machine.h"
#include "tools/launch/mutator_list.h"

namespace adarare::engines {
namespace {

namespace fs = std::filesystem;

bool file_holds(const fs::path& path, std::string_view text) {
  std::ifstream file(path, std::ios::binary);
  std::string window;
  std::string block(1 << 20, '\0');
  while (file.read(block.data(), block.size()).gcount() > 0) {
    window.erase(0, window.size() - std::min(window.size(), text.size()));
    window.append(block, 0, file.gcount());
    if (window.find(text) != std::string::npos) return true;
  }
  return false;
}

// Users may keep families of their own beside those of `adarare build`.
fs::path build_path(const fs::path& target, const std::string& family) {
  if (const auto known = build::find_family(family)) return build::family_binary(target, *known);
  return target.parent_path() / family / target.filename();
}

std::string required_build(const fs::path& target, const std::string& family) {
  const fs::path path = build_path(target, family);
  if (find_program(path.native())) return path;
  throw Unavailable(
      fmt::format("there is no {} build at {}; {}", family, path.string(),
                  build::find_family(family) ? "`adarare build` makes one" : "put one there"));
}

fs::path own_library(std::string_view name) {
  fs::path path = installation_root() / "lib/adarare" / name;
  if (access(path.c_str(), R_OK) == 0) return path;
  throw Unavailable(fmt::format(
      "{} is missing; run make, or keep AdaRare's bin/ and lib/ folders together", path.string()));
}

fs::path find_mutator(const fs::path& name) {
  std::vector<fs::path> folders = {"/usr/local/lib/afl", "/usr/lib/afl"};
  if (const fs::path afl = get_variable("AFL_PATH"); !afl.empty()) {
    // In AFL++'s sources, NAME-mutator.so is built in custom_mutators/NAME.
    const std::string source = name.native().substr(0, name.native().find_first_of("-."));
    folders.insert(folders.begin(), {afl, afl / "custom_mutators" / source});
  }
  if (name.has_parent_path()) folders = {"."};
  for (const fs::path& folder : folders) {
    if (access((folder / name).c_str(), R_OK) == 0) return fs::absolute(folder / name);
  }
  throw Unavailable(
      fmt::format("{} is not installed; put it in {}", name.string(),
                  name.has_parent_path() ? "place" : "AFL_PATH or /usr/local/lib/afl"));
}

// Opens the same file in our descendants, which inherit no descriptors.
std::string path_through_us(const FileDescriptor& file) {
  return fmt::format("/proc/{}/fd/{}", getpid(), file.get());
}

Words with_input_file(Words arguments, const std::string& input_file) {
  for (std::string& word : arguments) {
    if (const size_t at = word.find("@@"); at != std::string::npos) word.replace(at, 2, input_file);
  }
  return arguments;
}

}  // namespace

Plan::Plan(Description description, Job job, std::string_view dictionary)
    : description_(std::move(description)), job_(std::move(job)) {
  find_fuzzer();
  find_builds();
  values_["arguments"] = with_input_file(job_.arguments, description_.input_file);
  values_["timeout_ms"] = {std::to_string(job_.timeout.count())};
  values_["timeout_s"] = {
      std::to_string(std::chrono::ceil<std::chrono::seconds>(job_.timeout).count())};
  values_["memory_mb"] = {std::to_string(job_.memory_limit_mb)};
  if (dictionary.empty()) {
    description_.dictionary.clear();
  } else {
    values_["file"] = {path_through_us(held_files_.emplace_back(memory_file(dictionary)))};
  }
  if (with_input_file(job_.arguments, "") != job_.arguments) description_.no_input_file.clear();
  if (description_.suspension == Suspension::kLibrary) prepare_afl();
  if (description_.suspension == Suspension::kAlarm) prepare_alarm();
}

supervise::Launch Plan::launch(const fs::path& folder, int core) const {
  Values values = values_;
  values["folder"] = {folder};
  values["seeds"] = {folder / "seeds"};
  values["imports"] = {folder / "imports"};
  values["options"] = fill_in(description_.options, values);
  values["dictionary"] = fill_in(description_.dictionary, values);
  values["no_input_file"] = fill_in(description_.no_input_file, values);

  supervise::Launch launch = {.command = fill_in(description_.command, values),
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
    launch.environment[host::kEnsembleVariable] = folder;
  } else if (description_.command.front() == "{target}") {
    // It has a limit of its own, which should strike first, because that saves the input.
    launch.memory_limit_mb *= 2;
    launch.limit_program_too = true;
  }
  return launch;
}

void Plan::find_builds() {
  const std::string& family = description_.build;
  const std::string& marker = description_.lone_binary_holds;
  const fs::path own = build_path(job_.target, family);
  const bool is_lone = own == job_.target || !find_program(own.native());
  if (!is_lone || marker.empty()) {
    values_["target"] = {required_build(job_.target, family)};
  } else if (file_holds(job_.target, marker)) {
    values_["target"] = {job_.target};
  } else {
    if (own != job_.target) required_build(job_.target, family);
    throw Unavailable(fmt::format("{} is not instrumented for it; build it with `adarare build`",
                                  job_.target.string()));
  }

  Words words = description_.command;
  for (const Words* more :
       {&description_.options, &description_.dictionary, &description_.no_input_file}) {
    words.insert(words.end(), more->begin(), more->end());
  }
  for (const auto& [name, value] : description_.environment) words.push_back(value);
  for (const std::string& word : words) {
    for (const std::string& name : placeholders_in(word)) {
      if (name.starts_with("build:")) values_[name] = {required_build(job_.target, name.substr(6))};
    }
  }
}

void Plan::find_fuzzer() {
  std::string& program = description_.command.front();
  if (!placeholders_in(program).empty()) return;
  std::optional<fs::path> found;
  try {
    found = program.starts_with("afl-") ? afl::find_afl_program(program) : find_program(program);
  } catch (const Error&) {
    throw Unavailable(fmt::format("{} is not installed; install AFL++, or set AFL_PATH", program));
  }
  if (!found) throw Unavailable(fmt::format("{} is not installed; put it on PATH", program));
  values_["program"] = {fs::absolute(*found)};
  program = "{program}";
}

void Plan::prepare_afl() {
  const std::string variable = "AFL_CUSTOM_MUTATOR_LIBRARY";
  const auto described = description_.environment.find(variable);
  std::string others =
      described == description_.environment.end() ? get_variable(variable) : described->second;
  if (!description_.mutator.empty()) {
    others += ";" + list_safe_path(find_mutator(description_.mutator));
  }
  environment_[variable] =
      launch::mutator_list(list_safe_path(own_library("libadarare.so")), others);
  environment_[host::kSteeringVariable] = description_.steering;

  const config::Environment settings = config::current_environment();
  if (description_.steering == "controller") {
    config::Settings::resolve(config::Scope::kController, settings);  // Throws for a bad one.
  }
  for (const auto& [name, value] : settings) {
    if (!config::alarms_afl(name)) continue;
    environment_[name] = "";
    if (!description_.environment.contains(name)) environment_[config::hidden_name(name)] = value;
  }

  environment_["AFL_NO_AFFINITY"] = "1";
  environment_["AFL_TRY_AFFINITY"] = "";
  const launch::Machine machine = {
      .user_set = [](const std::string& name) { return !get_variable(name).empty(); },
      .user_chose_core = true};
  for (const auto& [name, reason] : launch::assumptions_for(machine)) {
    environment_[name] = "1";
    notes_.push_back(fmt::format("assuming {}=1: {}", name, reason));
  }
}

void Plan::prepare_alarm() {
  environment_["LD_PRELOAD"] =
      get_variable("LD_PRELOAD") + ":" + list_safe_path(own_library("libalarm_pause.so"));
  // A shared ASan runtime objects to any preloaded library.
  description_.environment.emplace("ASAN_OPTIONS", "{users_asan_options}");
  values_["users_asan_options"] = {get_variable("ASAN_OPTIONS")};
  description_.environment["ASAN_OPTIONS"] += ":verify_asan_link_order=0";
  environment_["ADARARE_INTERNAL_TIMEOUT_S"] = values_["timeout_s"].front();
}

// Lists of libraries have no way to quote their separators.
std::string Plan::list_safe_path(const fs::path& file) {
  if (file.native().find_first_of(" ;:,") == std::string::npos) return file;
  const FileDescriptor& folder =
      held_files_.emplace_back(open_file(file.parent_path(), O_PATH | O_DIRECTORY));
  return path_through_us(folder) / file.filename();
}

}  // namespace adarare::engines
