// One program whose role is chosen by the name that it is run under:
//
//   adarare-clang-lto -> afl-clang-lto -> clang -> lib/adarare/ld.lld -> the real ld.lld
//   (wrapper)                                      (linker shim)
//
// The shim exists because afl-cc puts its own flags before the user's, so no compiler flag can make
// our pass run ahead of AFL++'s.
//
// As adarare-llvm-ar or adarare-llvm-ranlib it runs the archiver that can read AFL++'s bitcode.
// CMake derives those names from the compiler's, and cannot archive for LTO without them. As ld it
// serves `adarare build`: see driver.h. So it does as adarare-coverage-clang: see coverage.h.

#include <exception>
#include <filesystem>

#include "tools/cc/coverage.h"
#include "tools/cc/driver.h"
#include "tools/cc/linker_shim.h"
#include "tools/cc/messages.h"
#include "tools/cc/wrapper.h"

int main(int argc, char** argv) {
  using namespace adarare;
  using namespace adarare::cc;
  if (argc < 1) return 1;
  try {
    const std::string name = std::filesystem::path(argv[0]).filename();
    const Command arguments(argv + 1, argv + argc);
    if (name == kShimName) return act_as_linker(arguments);
    if (name == "ld") become_system_linker(arguments);
    for (const char* program : {"llvm-ar", "llvm-ranlib"}) {
      if (name.ends_with(program)) become_llvm_program(program, arguments);
    }
    const bool is_cxx = name.find("++") != std::string::npos;
    if (name.starts_with(kCoverageCompiler)) become_coverage_compiler(is_cxx, arguments);
    become_afl_compiler(is_cxx ? afl::Language::kCxx : afl::Language::kC, arguments);
  } catch (const std::exception& error) {
    tell_user("error", error.what());
    return 1;
  }
}
