#include "tools/results/triage/target.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "libadarare/afl/programs/input_file.h"
#include "libadarare/exec/target_variables.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/installation.h"
#include "libadarare/support/text.h"

namespace adarare::triage {
namespace {

// These are fuzzed without @@, but replay only a file that is named to them.
bool has_fuzzer_driver(const std::filesystem::path& program) {
  return file_contains(program, "This binary is built for afl++") ||
         file_contains(program, "This binary is built for AFL++") ||
         file_contains(program, "ERROR: libFuzzer: deadly signal");
}

std::string users_value(const char* variable) { return exec::TargetVariables().value_of(variable); }

// Later options win, so the user's can replace our defaults but not what the replay needs.
std::string around_users(const char* variable, std::string_view defaults, std::string_view needs) {
  return fmt::format("{}:{}:{}", defaults, users_value(variable), needs);
}

// The variable's list, ready to follow an entry of ours.
std::string users_list(const char* variable) {
  const std::string list = users_value(variable);
  return list.empty() ? list : ":" + list;
}

std::string null_option(HugeAllocation huge) {
  return fmt::format("allocator_may_return_null={:d}", huge == HugeAllocation::kReturnsNull);
}

}  // namespace

Target::Target(Command command)
    : command_(std::move(command)),
      names_input_(afl::names_input_file(std::span(command_).subspan(1))) {
  const auto program = find_program(command_.front());
  if (!program) {
    throw Error("cannot run {}: there is no such program. Give its path after --.",
                printable(command_.front()));
  }
  if (!names_input_ && has_fuzzer_driver(*program)) {
    command_.emplace_back(afl::kInputMark);
    names_input_ = true;
  }
}

Command Target::command_for(const std::filesystem::path& input) const {
  Command command = afl::with_input_file(command_, input.native());
  command.front() = command_.front();
  return command;
}

std::map<std::string, std::string> Target::environment(HugeAllocation huge) {
  constexpr std::string_view kNeeds =
      "symbolize=0:color=never:log_path=stderr:print_summary=1:halt_on_error=1:abort_on_error=0:"
      "exitcode=1:stack_trace_format=DEFAULT";
  const std::string defaults = "detect_leaks=0:detect_odr_violation=0:" + null_option(huge);
  const std::filesystem::path handler = own_library("adarare-backtrace.so");
  return {{"ASAN_OPTIONS",
           around_users("ASAN_OPTIONS", defaults, kNeeds) + ":verify_asan_link_order=0"},
          {"MSAN_OPTIONS", around_users("MSAN_OPTIONS", defaults, kNeeds)},
          {"LSAN_OPTIONS", around_users("LSAN_OPTIONS", "", kNeeds)},
          {"UBSAN_OPTIONS",
           around_users("UBSAN_OPTIONS", "", kNeeds) + ":print_stacktrace=1:report_error_type=1"},
          // LD_PRELOAD cannot hold a path with a space, but the search path can.
          {"LD_LIBRARY_PATH", handler.parent_path().string() + users_list("LD_LIBRARY_PATH")},
          {"LD_PRELOAD",
           handler.filename().string() + users_list("AFL_PRELOAD") + users_list("LD_PRELOAD")}};
}

std::string Target::reproducing_command(const std::filesystem::path& input, const Crash& crash,
                                        HugeAllocation huge) const {
  std::string line;
  const auto assign = [&](const std::string& name, const std::string& value) {
    line += fmt::format("{}={} ", name, shell_word(value));
  };
  const exec::TargetVariables variables;
  for (const auto& [name, value] : variables.values()) assign(name, value);
  if (crash.reporter == "AddressSanitizer" || crash.reporter == "LeakSanitizer") {
    assign("ASAN_OPTIONS", null_option(huge) + users_list("ASAN_OPTIONS"));
  } else if (crash.reporter == "UndefinedBehaviorSanitizer") {
    assign("UBSAN_OPTIONS", "halt_on_error=1:print_stacktrace=1" + users_list("UBSAN_OPTIONS"));
  }
  if (const std::string preload = get_variable("AFL_PRELOAD"); !preload.empty()) {
    assign("LD_PRELOAD", preload);
  }
  for (const std::string& word : command_for(input)) line += shell_word(word) + ' ';
  if (reads_standard_input()) line += "< " + shell_word(input.string());
  return std::string(trim(line));
}

}  // namespace adarare::triage
