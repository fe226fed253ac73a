#include "libadarare/exec/target.h"

#include <cstdlib>

#include "libadarare/afl/programs/input_file.h"
#include "libadarare/exec/target_variables.h"
#include "libadarare/support/files.h"

namespace adarare::exec {
namespace {

// A report must end in a signal, and quickly. The user's own options come later, and so win.
std::string sanitizer_options(const std::string& own) {
  return "abort_on_error=1:halt_on_error=1:symbolize=0:detect_leaks=0:allocator_may_return_null="
         "1:" +
         own;
}

}  // namespace

Runtime inspect_runtime(const std::filesystem::path& program) {
  return {.is_present = file_contains(program, "__AFL_SHM_ID"),
          .is_persistent = file_contains(program, "##SIG_AFL_PERSISTENT##"),
          .is_deferred = file_contains(program, "##SIG_AFL_DEFER_FORKSRV##")};
}

bool Target::reads_named_file() const { return afl::names_input_file(arguments); }

Launch Target::launch(const std::filesystem::path& input_file) const {
  Launch launch{.command = afl::with_input_file(arguments, input_file.native()),
                .memory_limit_mb = memory_limit_mb};
  launch.command.insert(launch.command.begin(), program.string());
  launch.environment = {{"__AFL_PERSISTENT", runtime.is_persistent ? "1" : ""},
                        {"__AFL_DEFER_FORKSRV", runtime.is_deferred ? "1" : ""}};
  const TargetVariables users;
  for (const char* variable : {"ASAN_OPTIONS", "MSAN_OPTIONS", "UBSAN_OPTIONS"}) {
    launch.environment[variable] = sanitizer_options(users.value_of(variable));
  }
  users.add_to(launch);
  if (users.value_of("LD_BIND_LAZY").empty()) launch.environment.emplace("LD_BIND_NOW", "1");
  if (const char* preload = std::getenv("AFL_PRELOAD"))
    launch.environment.emplace("LD_PRELOAD", preload);
  return launch;
}

}  // namespace adarare::exec
