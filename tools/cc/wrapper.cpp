#include "tools/cc/wrapper.h"

#include <cstdlib>

#include "libadarare/config/settings.h"
#include "libadarare/support/error.h"
#include "libadarare/support/installation.h"
#include "tools/cc/linker_shim.h"
#include "tools/cc/response_files.h"
#include "tools/cc/translation.h"

namespace adarare::cc {

void become_afl_compiler(afl::Language language, const Command& arguments) {
  if (const std::string outer = get_variable(kAflCompilerVariable); !outer.empty()) {
    throw Error("{} leads back to this wrapper. Set AFL_PATH to the folder of the real AFL++.",
                outer);
  }

  // Only the link uses the settings, but a mistake should not wait until the end of a long build.
  const config::Environment environment = config::current_environment();
  config::Settings::resolve(config::Scope::kCompiler, environment);
  for (const auto& [name, value] : environment) {
    if (config::alarms_afl(name)) unsetenv(name.c_str());
  }

  const std::filesystem::path compiler = afl::find_afl_compiler(language);
  set_variable(kAflCompilerVariable, compiler);
  set_variable(kUsersLinkerVariable, get_variable("AFL_REAL_LD"));
  set_variable("AFL_REAL_LD", own_library(kShimName));

  replace_process(command_within_limits(compiler, translate_for_afl(arguments)));
}

void become_llvm_program(std::string_view name, const Command& arguments) {
  const afl::AflBuild build = afl::describe_afl_compiler(afl::find_afl_compiler(afl::Language::kC));
  replace_process(command_within_limits(build.llvm_programs / name, arguments));
}

}  // namespace adarare::cc
