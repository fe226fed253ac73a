#include "libadarare/exec/target.h"

#include <algorithm>
#include <cctype>
#include <string_view>
#include <utility>

#include "libadarare/afl/programs/input_file.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/installation.h"
#include "libadarare/support/process.h"
#include "libadarare/support/text.h"

namespace adarare::exec {
namespace {

bool is_name(std::string_view text) {
  const auto is_allowed = [](unsigned char letter) {
    return std::isalnum(letter) || letter == '_';
  };
  return !text.empty() && (text[0] < '0' || text[0] > '9') &&
         std::all_of(text.begin(), text.end(), is_allowed);
}

[[noreturn]] void refuse(std::string_view rest) {
  throw Error("cannot read AFL_TARGET_ENV at `{}`. Write it as in: A=1 B='two words' EMPTY=''",
              rest);
}

namespace fs = std::filesystem;

Runtime inspect_runtime(const fs::path& program) {
  const auto has = [&](std::string_view mark) { return file_contains(program, mark); };
  return {.is_present = has("__AFL_SHM_ID"),
          .is_persistent = has("##SIG_AFL_PERSISTENT##"),
          .is_deferred = has("##SIG_AFL_DEFER_FORKSRV##"),
          .has_driver = has("This binary is built for afl++") ||
                        has("This binary is built for AFL++") ||
                        has("ERROR: libFuzzer: deadly signal")};
}

// The command and the memory limit.
Launch bare_launch(const Target& target, const fs::path& input) {
  Launch launch{.command = afl::with_input_file(target.command, input.native()),
                .folder = target.folder,
                .memory_limit_mb = target.limits.memory_mb};
  launch.command.front() = target.command.front();
  return launch;
}

// Likewise, and with the input delivered as it must be when there is no fork server.
Launch lone_launch(const Target& target, const fs::path& input) {
  Launch launch = bare_launch(target, input);
  launch.limit_program_too = true;
  if (target.reads_standard_input() && target.runtime.has_driver) {
    launch.command.push_back(input);
  } else if (target.reads_standard_input()) {
    launch.input = input;
  }
  if (target.address_limit != 0) {
    launch.command.insert(launch.command.begin(),
                          {"prlimit", fmt::format("--as={}", target.address_limit)});
  }
  return launch;
}

// The user's list in that variable, ready to follow an entry of ours.
std::string users_list(const Target& target, const char* variable) {
  const std::string list = target.variables.value_of(variable);
  return list.empty() ? list : ":" + list;
}

// LD_PRELOAD cannot hold a path with a space, but the search path can.
void preload_backtrace(const Target& target, Launch& launch) {
  const fs::path handler = own_library("adarare-backtrace.so");
  launch.environment["LD_LIBRARY_PATH"] =
      handler.parent_path().string() + users_list(target, "LD_LIBRARY_PATH");
  launch.environment["LD_PRELOAD"] = handler.filename().string() +
                                     users_list(target, "AFL_PRELOAD") +
                                     users_list(target, "LD_PRELOAD");
}

std::string null_option(Checks checks) {
  return fmt::format("allocator_may_return_null={:d}", !checks.huge_allocations);
}

bool holds_sanitizer_options(std::string_view variable) {
  return variable.ends_with("SAN_OPTIONS");
}

// Of a sanitizer's options the last wins, and of a search path the first.
std::string combined(const std::string& name, const std::string& recorded) {
  const std::string own = get_variable(name);
  if (own.empty() || own == recorded) return recorded;
  if (holds_sanitizer_options(name)) {
    return recorded.ends_with(':' + own) ? recorded : recorded + ':' + own;
  }
  return name == "LD_LIBRARY_PATH" ? own + ':' + recorded : own;
}

}  // namespace

TargetVariables::TargetVariables(const std::map<std::string, std::string>& recorded) {
  for (const auto& [name, value] : recorded) {
    if (is_name(name)) values_[name] = combined(name, value);
  }
  const std::string setting = value_of("AFL_TARGET_ENV");
  values_.erase("AFL_TARGET_ENV");
  const std::string padded = setting + ' ';
  const std::string_view text = padded;
  for (size_t at = 0; (at = text.find_first_not_of(' ', at)) != std::string_view::npos;) {
    const size_t equals = text.find('=', at);
    const std::string name(text.substr(at, equals - at));
    if (!is_name(name) || text[equals + 1] == ' ') refuse(setting.substr(at));
    const char first = text[equals + 1];
    const bool is_quoted = first == '"' || first == '\'';
    const size_t start = equals + (is_quoted ? 2 : 1);
    const size_t end = text.find(is_quoted ? first : ' ', start);
    if (end == std::string_view::npos) refuse(setting.substr(at));
    values_[name] = text.substr(start, end - start);
    at = end + 1;
  }
}

std::string TargetVariables::value_of(const std::string& name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? get_variable(name) : found->second;
}

void TargetVariables::add_to(Launch& launch) const {
  // To a Launch an empty value means unset, so a shell sets those.
  std::string exports;
  for (const auto& [name, value] : values_) {
    const bool is_new = launch.environment.emplace(name, value).second;
    if (is_new && value.empty()) exports += fmt::format("export {}=; ", name);
  }
  if (exports.empty()) return;
  launch.command.insert(launch.command.begin(), {"/bin/sh", "-c", exports + R"(exec "$@")", "sh"});
}

Target::Target(Command words, Limits bounds)
    : command(std::move(words)), program(find_program(command.at(0)).value_or("")), limits(bounds) {
  if (program.empty()) {
    throw Error("cannot run {}: there is no such program. Give its path after --.",
                printable(command.front()));
  }
  runtime = inspect_runtime(program);
}

Target Target::with_program(const fs::path& build) const {
  Target other = *this;
  other.command.front() = other.program = build;
  other.runtime = inspect_runtime(build);
  return other;
}

bool Target::reads_standard_input() const {
  return input_file.empty() && !afl::names_input_file(std::span(command).subspan(1));
}

// In a sanitizer's options the later ones win. So the user's follow our defaults, and only what a
// run cannot do without follows the user's.
Launch Target::fork_server(const fs::path& input) const {
  Launch launch = bare_launch(*this, input);
  launch.environment = {{"__AFL_PERSISTENT", runtime.is_persistent ? "1" : ""},
                        {"__AFL_DEFER_FORKSRV", runtime.is_deferred ? "1" : ""}};
  const std::string fatal = "abort_on_error=1:symbolize=0";
  for (const char* variable : {"ASAN_OPTIONS", "MSAN_OPTIONS"}) {
    launch.environment[variable] =
        fatal + ":halt_on_error=1:detect_leaks=0:malloc_context_size=0:detect_odr_violation=0:" +
        null_option({}) + users_list(*this, variable);
  }
  // The other sanitizers read this last, so any more here would override the user's for them.
  launch.environment["UBSAN_OPTIONS"] = fatal + users_list(*this, "UBSAN_OPTIONS");
  if (shows_handled_faults) preload_backtrace(*this, launch);
  variables.add_to(launch);
  if (variables.value_of("LD_BIND_LAZY").empty()) launch.environment.emplace("LD_BIND_NOW", "1");
  if (const std::string preload = variables.value_of("AFL_PRELOAD"); !preload.empty()) {
    launch.environment.emplace("LD_PRELOAD", preload);
  }
  return launch;
}

Launch Target::single_run(const fs::path& input, Checks checks) const {
  Launch launch = lone_launch(*this, input);
  const auto set_options = [&](const char* variable, std::string_view defaults, const char* needs) {
    launch.environment[variable] = fmt::format(
        "{}{}:symbolize=0:color=never:log_path=stderr:print_summary=1:abort_on_error=0:"
        "exitcode={}:malloc_context_size=30:stack_trace_format=DEFAULT{}",
        defaults, users_list(*this, variable), kReportStatus, needs);
  };
  const std::string defaults =
      fmt::format("detect_leaks={:d}:detect_odr_violation=0:{}", checks.leaks, null_option(checks));
  set_options("ASAN_OPTIONS", defaults, ":halt_on_error=1:verify_asan_link_order=0");
  set_options("MSAN_OPTIONS", defaults, ":halt_on_error=1");
  set_options("TSAN_OPTIONS", "", ":halt_on_error=1");
  set_options("LSAN_OPTIONS", "", "");
  set_options("UBSAN_OPTIONS", fmt::format("halt_on_error={:d}", checks.undefined_behavior),
              ":print_stacktrace=1:report_error_type=1");
  preload_backtrace(*this, launch);
  variables.add_to(launch);
  return launch;
}

std::string Target::shell_command(const fs::path& input, Checks checks,
                                  std::string_view reporter) const {
  const fs::path source = folder.empty() ? input : absolute(input);
  std::string line = folder.empty() ? "" : fmt::format("cd {} && ", shell_word(folder.native()));
  if (!input_file.empty()) {
    line +=
        fmt::format("cp {} {} && ", shell_word(source.native()), shell_word(input_file.native()));
  }
  const auto assign = [&](const std::string& name, const std::string& value) {
    line += fmt::format("{}={} ", name, shell_word(value));
  };
  // afl-fuzz insists on options without symbols, which a reader wants.
  const auto assign_options = [&](const char* variable, const std::string& defaults) {
    const std::string users = users_list(*this, variable);
    const bool lacks_symbols = users.find("symbolize=0") != std::string::npos;
    assign(variable, defaults + users + (lacks_symbols ? ":symbolize=1" : ""));
  };
  for (const auto& [name, value] : variables.values()) {
    if (!name.starts_with("AFL_") && !holds_sanitizer_options(name)) assign(name, value);
  }
  if (reporter == "AddressSanitizer" || reporter == "LeakSanitizer") {
    assign_options("ASAN_OPTIONS", null_option(checks));
  } else if (reporter == "UndefinedBehaviorSanitizer") {
    assign_options("UBSAN_OPTIONS", "halt_on_error=1:print_stacktrace=1");
  }
  if (const std::string preload = variables.value_of("AFL_PRELOAD"); !preload.empty()) {
    assign("LD_PRELOAD", preload);
  }
  const Launch launch = lone_launch(*this, input_file.empty() ? source : input_file);
  for (const std::string& word : launch.command) line += shell_word(word) + ' ';
  if (launch.input == source) line += "< " + shell_word(source.native());
  return std::string(trim(line));
}

}  // namespace adarare::exec
