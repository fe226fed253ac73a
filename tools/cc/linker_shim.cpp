#include "tools/cc/linker_shim.h"

#include <fmt/core.h>

#include "libadarare/config/settings.h"
#include "libadarare/support/error.h"
#include "libadarare/support/inherited_file.h"
#include "libadarare/support/installation.h"
#include "llvm-passes/plugin/handover.h"
#include "tools/cc/afl_compiler.h"
#include "tools/cc/link_inputs.h"

namespace adarare::cc {
namespace {

std::filesystem::path plugin_for(const AflBuild& afl, const std::string& compiler) {
  auto file = installation_root() / fmt::format("lib/adarare/passes-llvm{}.so", afl.llvm_major);
  if (!std::filesystem::exists(file)) {
    throw Error(
        "{0} uses LLVM {1}, but there is no {2}. Install llvm-{1}-dev (14 or later) and build "
        "AdaRare again.",
        compiler, afl.llvm_major, file.string());
  }
  return file;
}

// On LLVM 14, AFL++ selects the legacy pass manager, whose plugins register as they are loaded.
std::string load_flag(const AflBuild& afl, const std::filesystem::path& plugin) {
  return (afl.llvm_major < 15 ? "-mllvm=-load=" : "--load-pass-plugin=") + plugin.string();
}

void hand_over(const AflBuild& afl, const FileDescriptor& receipt) {
  const auto settings =
      config::Settings::resolve(config::Scope::kCompiler, config::current_environment());
  for (const std::string& warning : settings.warnings()) {
    fmt::print(stderr, "adarare-clang-lto: warning: {}\n", warning);
  }
  for (const auto& [name, entry] : settings.entries()) {
    set_variable(plugin::resolved_variable(name), config::to_text(entry.value));
  }
  set_variable(plugin::kAflVersionVariable, std::to_string(afl.version));
  set_variable(plugin::kReceiptVariable, std::to_string(receipt.get()));
}

}  // namespace

int link_with_plugin(const Command& arguments) {
  const std::string compiler = get_variable(kAflCompilerVariable);
  if (compiler.empty())
    throw Error("this is not a linker of its own. Link with adarare-clang-lto.");
  const AflBuild afl = describe_afl_compiler(compiler);
  const std::filesystem::path plugin = plugin_for(afl, compiler);
  const std::string users_linker = get_variable(kUsersLinkerVariable);

  const FileDescriptor receipt = inheritable_copy(memory_file(""));
  hand_over(afl, receipt);
  Command command = {users_linker.empty() ? afl.linker : users_linker, load_flag(afl, plugin)};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const int status = run_and_wait(command);

  // clang removes the output when the link fails.
  if (status == 0 && size_of(receipt) == 0 && links_bitcode(arguments)) {
    throw Error(
        "{} did not run the plugin {}, so the program would have no calling-context coverage. "
        "Check that the linker is that of LLVM {}, and build AdaRare again.",
        command.front(), plugin.string(), afl.llvm_major);
  }
  return status;
}

}  // namespace adarare::cc
