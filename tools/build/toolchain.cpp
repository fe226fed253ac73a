#include "tools/build/toolchain.h"

#include <sys/utsname.h>

#include "libadarare/afl/programs/compiler.h"
#include "libadarare/afl/programs/programs.h"
#include "libadarare/config/settings.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/installation.h"
#include "libadarare/support/process.h"

namespace adarare::build {
namespace {

constexpr const char* kCommonFlags = "-O2 -g -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION";

// Left over in the user's shell, any of these would turn one family into another.
constexpr std::array kFamilySwitches = {"AFL_CMPLOG",
                                        "AFL_LLVM_CMPLOG",
                                        "AFL_LLVM_LAF_ALL",
                                        "AFL_LLVM_LAF_SPLIT_COMPARES",
                                        "AFL_LLVM_LAF_SPLIT_FLOATS",
                                        "AFL_LLVM_LAF_SPLIT_SWITCHES",
                                        "AFL_LLVM_LAF_TRANSFORM_COMPARES",
                                        "AFL_USE_ASAN",
                                        "AFL_USE_LSAN",
                                        "AFL_USE_MSAN",
                                        "AFL_USE_TSAN"};

std::filesystem::path find_llvm_folder() {
  return afl::describe_afl_compiler(afl::find_afl_compiler(afl::Language::kC)).llvm_programs;
}

std::string machine_name() {
  utsname system{};
  uname(&system);
  return system.machine;
}

// Scripts split $CC at spaces, so a program at such a path is reached through PATH.
void name_program(Variables& variables, const char* name, const std::filesystem::path& program) {
  if (needs_no_quotes(program)) {
    variables[name] = program;
    return;
  }
  variables[name] = program.filename();
  std::string& path = variables.try_emplace("PATH", get_variable("PATH")).first->second;
  const std::string folder = program.parent_path().string() + ':';
  if (!path.starts_with(folder)) path.insert(0, folder);
}

void add_afl_switches(Variables& variables, Family family) {
  const std::string report = get_variable("ADARARE_CS_REPORT");
  variables["ADARARE_CS_REPORT"] = "";
  if (family != Family::kContext) {
    variables["ADARARE_CS_POLICY"] = "off";
  } else if (!report.empty()) {
    variables["ADARARE_CS_REPORT"] = std::filesystem::absolute(report);
  }
  if (family == Family::kCmplog) variables["AFL_LLVM_CMPLOG"] = "1";
  if (family == Family::kLaf) variables["AFL_LLVM_LAF_ALL"] = "1";
  if (family == Family::kAsan) {
    variables["AFL_USE_ASAN"] = "1";
    variables["SANITIZER"] = "address";
    // Configure checks and code generators leak, and would fail for it.
    variables["ASAN_OPTIONS"] = "detect_leaks=0:" + get_variable("ASAN_OPTIONS");
  }
  // The script runs in another folder.
  if (const std::string afl_path = get_variable("AFL_PATH"); !afl_path.empty()) {
    variables["AFL_PATH"] = std::filesystem::absolute(afl_path);
  }
}

}  // namespace

bool needs_no_quotes(const std::filesystem::path& path) {
  return path.native().find_first_of(" \t\n\"'`\\$&|;:,=#%()<>*?[]{}") == std::string::npos;
}

Toolchain::Toolchain() : llvm_(find_llvm_folder()), honggfuzz_(find_program("hfuzz-clang")) {
  config::Settings::resolve(config::Scope::kCompiler, config::current_environment());
  for (const char* tool :
       {"clang", "clang++", "llvm-ar", "llvm-ranlib", "llvm-nm", "llvm-objcopy"}) {
    if (find_program((llvm_ / tool).string())) continue;
    throw Error("{} is missing. Install the clang and llvm packages that AFL++ was built with.",
                (llvm_ / tool).string());
  }
}

bool Toolchain::can_build(Family family) const {
  return family != Family::kHonggfuzz || honggfuzz_.has_value();
}

Variables Toolchain::variables(Family family, const std::string& extra_flags) const {
  Variables variables = {{"LIB_FUZZING_ENGINE", "-fsanitize=fuzzer"},
                         {"FUZZING_ENGINE", "afl"},
                         {"FUZZING_LANGUAGE", "c++"},
                         {"SANITIZER", "none"},
                         {"ARCHITECTURE", machine_name()},
                         {"AFL_QUIET", "1"}};
  for (const char* name : kFamilySwitches) variables[name] = "";
  // A compiler cache does not know that those switches change the objects.
  variables["CCACHE_DISABLE"] = "1";
  variables["SCCACHE_RECACHE"] = "1";

  std::string flags =
      fmt::format("{} -frecord-command-line -D{}", kCommonFlags, flags_mark(family));
  std::filesystem::path compiler = installation_root() / "bin/adarare-clang-lto";
  if (family == Family::kLibfuzzer) {
    compiler = llvm_ / "clang";
    flags += " -fsanitize=fuzzer-no-link";
    variables["FUZZING_ENGINE"] = "libfuzzer";
  } else if (family == Family::kHonggfuzz) {
    compiler = std::filesystem::absolute(honggfuzz_.value());
    variables["HFUZZ_CC_PATH"] = llvm_ / "clang";
    variables["HFUZZ_CXX_PATH"] = llvm_ / "clang++";
    variables["FUZZING_ENGINE"] = "honggfuzz";
    // hfuzz-clang links its driver unasked, but scripts need a word here.
    variables["LIB_FUZZING_ENGINE"] = "-pthread";
  } else {
    add_afl_switches(variables, family);
    // In LTO mode the optimiser joins the split comparisons again before they are instrumented.
    if (family == Family::kLaf) compiler = afl::find_afl_program("afl-clang-fast");
  }

  name_program(variables, "CC", compiler);
  name_program(variables, "CXX", compiler.string() + "++");
  name_program(variables, "AR", llvm_ / "llvm-ar");
  name_program(variables, "RANLIB", llvm_ / "llvm-ranlib");
  name_program(variables, "NM", llvm_ / "llvm-nm");
  for (const char* name : {"CFLAGS", "CXXFLAGS"}) {
    variables[name] = trim(fmt::format("{} {} {}", flags, extra_flags, get_variable(name)));
  }
  return variables;
}

void Toolchain::copy_without_flags(const std::filesystem::path& program,
                                   const std::filesystem::path& copy) const {
  const std::filesystem::path objcopy = llvm_ / "llvm-objcopy";
  if (run_and_wait({objcopy, "--remove-section=.GCC.command.line", program, copy}) != 0) {
    throw Error("{} could not install {} in {}. Mend what it reports, and build again.",
                objcopy.string(), program.filename().string(), copy.parent_path().string());
  }
}

std::string flags_mark(Family family) {
  return fmt::format("ADARARE_FAMILY_{}", family_name(family));
}

std::string_view runtime_mark(Family family) {
  if (family == Family::kLibfuzzer) return "ERROR: libFuzzer";
  return family == Family::kHonggfuzz ? "HFUZZ_" : "__AFL_SHM_ID";
}

}  // namespace adarare::build
