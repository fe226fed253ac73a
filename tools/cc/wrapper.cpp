#include "tools/cc/wrapper.h"

#include <cstdlib>

#include "libadarare/config/settings.h"
#include "libadarare/support/error.h"
#include "libadarare/support/installation.h"
#include "tools/cc/linker_shim.h"

namespace adarare::cc {

void become_afl_compiler(Language language, const Command& arguments) {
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

  const std::filesystem::path compiler = find_afl_compiler(language);
  set_variable(kAflCompilerVariable, compiler);
  set_variable(kUsersLinkerVariable, get_variable("AFL_REAL_LD"));
  set_variable("AFL_REAL_LD", installation_root() / "lib/adarare" / kShimName);

  Command command = {compiler};
  command.insert(command.end(), arguments.begin(), arguments.end());
  replace_process(command);
}

}  // namespace adarare::cc
