#include "tools/build/toolchain.h"

#include <sys/utsname.h>

#include <algorithm>

#include "libadarare/afl/programs/programs.h"
#include "libadarare/config/settings.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/installation.h"
#include "libadarare/support/process.h"
#include "libadarare/support/text.h"
#include "tools/build/sanitizers.h"
#include "tools/cc/coverage.h"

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

// Newer releases of clang refuse some old code, and OSS-Fuzz turns those errors back into warnings.
// A clang that does not know a warning would complain of its name.
std::string lenient_flags(int llvm_major) {
  std::string flags =
      "-Wno-error=deprecated-declarations -Wno-error=implicit-function-declaration "
      "-Wno-error=implicit-int -Wno-error=incompatible-function-pointer-types "
      "-Wno-error=int-conversion -Wno-error=unknown-warning-option";
  if (llvm_major >= 16 && llvm_major < 20) flags += " -Wno-error=enum-constexpr-conversion";
  if (llvm_major >= 18) flags += " -Wno-error=vla-cxx-extension";
  return flags;
}

// The user's own folders come first.
void add_to_search_path(Variables& variables, const char* name,
                        const std::filesystem::path& folder) {
  const std::string users = get_variable(name);
  variables[name] = users + (users.empty() ? "" : ":") + folder.string();
}

// Has every run of clang edit its own arguments, whatever the script passes. `^WORD` puts a word
// first and `xWORD` drops one. The # keeps clang from reporting it.
void edit_arguments(Variables& variables, char edit, std::string_view word) {
  constexpr const char* kEdits = "CCC_OVERRIDE_OPTIONS";
  std::string& edits = variables.try_emplace(kEdits, get_variable(kEdits)).first->second;
  edits += fmt::format("{} {}{}", edits.empty() ? "#" : "", edit, word);
}

// OSS-Fuzz's C++ library is libc++, and scripts name it. Where there is none, they get the
// system's.
void stand_in_for_libcxx(Variables& variables, const std::filesystem::path& folder) {
  for (const char* name : {"libc++.a", "libc++abi.a"}) {
    replace_file(folder / name, "INPUT(-lstdc++ -lm)\n");
  }
  add_to_search_path(variables, "LIBRARY_PATH", folder);
  edit_arguments(variables, 'x', "-stdlib=libc++");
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
    // Configure checks and code generators leak, and would fail for it.
    variables["ASAN_OPTIONS"] = "detect_leaks=0:" + get_variable("ASAN_OPTIONS");
  }
  // AFL++'s own switch would bring other checks, and traps in place of reports.
  if (family == Family::kUbsan || family == Family::kMsan) variables["AFL_USE_UBSAN"] = "";
  if (family == Family::kMsan) variables["AFL_USE_MSAN"] = "1";
  if (family == Family::kUbsan) {
    // Like AFL++'s switches, this holds where a script leaves out $CFLAGS.
    const std::string flags = sanitizer_of(family).flags;
    const std::vector<std::string_view> words = split(flags, ' ');
    std::for_each(words.rbegin(), words.rend(),
                  [&](std::string_view word) { edit_arguments(variables, '^', word); });
  }
  // The script runs in another folder.
  if (const std::string afl_path = get_variable("AFL_PATH"); !afl_path.empty()) {
    variables["AFL_PATH"] = std::filesystem::absolute(afl_path);
  }
}

// The program gets AFL++'s driver, macros and fork server, so it runs as the fuzzed one does, but
// none of its edge counters. Returns the compiler, for which see tools/cc/coverage.h.
std::filesystem::path set_up_coverage(Variables& variables, const std::filesystem::path& wrapper,
                                      const std::filesystem::path& stand_ins) {
  variables[cc::kCoverageVariable] =
      std::filesystem::absolute(afl::find_afl_program("afl-clang-fast"));
  variables["COVERAGE_FLAGS"] = "-fprofile-instr-generate -fcoverage-mapping";
  for (const char* name : {"LLVM_PROFILE_FILE", "AFL_LLVM_ALLOWLIST", "AFL_LLVM_INSTRUMENT_FILE",
                           "AFL_LLVM_WHITELIST", "AFL_USE_UBSAN"}) {
    variables[name] = "";
  }
  variables["AFL_DONT_OPTIMIZE"] = "1";
  replace_file(stand_ins / "denylist", "fun: *\n");
  variables["AFL_LLVM_DENYLIST"] = stand_ins / "denylist";
  std::filesystem::path compiler = stand_ins / cc::kCoverageCompiler;
  std::filesystem::create_symlink(wrapper, compiler);
  std::filesystem::create_symlink(wrapper, compiler.string() + "++");
  return compiler;
}

}  // namespace

bool needs_no_quotes(const std::filesystem::path& path) {
  return path.native().find_first_of(" \t\n\"'`\\$&|;:,=#%()<>*?[]{}") == std::string::npos;
}

Toolchain::Toolchain()
    : Toolchain(afl::describe_afl_compiler(afl::find_afl_compiler(afl::Language::kC))) {}

Toolchain::Toolchain(const afl::AflBuild& afl)
    : llvm_(afl.llvm_programs),
      llvm_major_(afl.llvm_major),
      honggfuzz_(find_program("hfuzz-clang")) {
  config::Settings::resolve(config::Scope::kCompiler, config::current_environment());
  for (const char* tool :
       {"clang", "clang++", "llvm-ar", "llvm-ranlib", "llvm-nm", "llvm-objcopy", "llvm-objdump"}) {
    if (find_program((llvm_ / tool).string())) continue;
    throw Error("{} is missing. Install the clang and llvm packages that AFL++ was built with.",
                (llvm_ / tool).string());
  }
}

bool Toolchain::can_build(Family family) const {
  return family != Family::kHonggfuzz || honggfuzz_.has_value();
}

Variables Toolchain::variables(Family family, const std::string& extra_flags,
                               const std::filesystem::path& stand_ins) const {
  const Sanitizer sanitizer = sanitizer_of(family);
  Variables variables = {{"LIB_FUZZING_ENGINE", "-fsanitize=fuzzer"},
                         {"FUZZING_ENGINE", "afl"},
                         {"FUZZING_LANGUAGE", "c++"},
                         {"SANITIZER", std::string(sanitizer.name)},
                         {"SANITIZER_FLAGS", sanitizer.flags},
                         {"COVERAGE_FLAGS", ""},
                         {"CXXFLAGS_EXTRA", get_variable("CXXFLAGS_EXTRA")},
                         {"FUZZER_LDFLAGS", get_variable("FUZZER_LDFLAGS")},
                         {"ARCHITECTURE", machine_name()},
                         {"AFL_QUIET", "1"}};
  for (const char* name : kFamilySwitches) variables[name] = "";
  // A compiler cache does not know that those switches change the objects.
  variables["CCACHE_DISABLE"] = "1";
  variables["SCCACHE_RECACHE"] = "1";
  // Only the program that is fuzzed by default needs a twin.
  if (family != Family::kContext) variables["ADARARE_SANITIZE"] = "0";
  if (!std::filesystem::exists(llvm_ / "../include/c++/v1"))
    stand_in_for_libcxx(variables, stand_ins);

  const std::filesystem::path wrapper = installation_root() / "bin/adarare-clang-lto";
  std::filesystem::path compiler = wrapper;
  if (family == Family::kLibfuzzer) {
    compiler = llvm_ / "clang";
    variables["COVERAGE_FLAGS"] = "-fsanitize=fuzzer-no-link";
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
    if (family == Family::kCoverage) compiler = set_up_coverage(variables, wrapper, stand_ins);
  }
  if (family == Family::kLaf || family == Family::kLibfuzzer || family == Family::kCoverage) {
    std::filesystem::create_symlink(wrapper, stand_ins / "ld");  // See tools/cc/driver.h.
    add_to_search_path(variables, "COMPILER_PATH", stand_ins);
  }

  name_program(variables, "CC", compiler);
  name_program(variables, "CXX", compiler.string() + "++");
  name_program(variables, "AR", llvm_ / "llvm-ar");
  name_program(variables, "RANLIB", llvm_ / "llvm-ranlib");
  name_program(variables, "NM", llvm_ / "llvm-nm");
  std::string flags = fmt::format("{} {} -frecord-command-line -D{}", kCommonFlags,
                                  lenient_flags(llvm_major_), flags_mark(family));
  for (const std::string& more : {sanitizer.flags, variables["COVERAGE_FLAGS"], extra_flags}) {
    if (!more.empty()) flags += " " + more;
  }
  for (const char* name : {"CFLAGS", "CXXFLAGS"}) {
    variables[name] = trim(fmt::format("{} {}", flags, get_variable(name)));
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
