#include "tools/cc/wrapper.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

#include "libadarare/config/settings.h"
#include "libadarare/support/error.h"
#include "libadarare/support/installation.h"
#include "libadarare/support/process.h"
#include "tools/cc/linker_shim.h"
#include "tools/cc/probes.h"
#include "tools/cc/response_files.h"

namespace adarare::cc {
namespace {

// afl-cc 4.35c stops at 2,048 arguments, with its own and those in response files counted.
constexpr size_t kManyArguments = 1024;

// These hand the next word to another program, so it is not clang's to read.
bool forwards_next_word(std::string_view word) {
  return word.starts_with("-X") || word == "-mllvm";
}

// The value of the last -x.
std::string language_in_force(const Command& words) {
  const auto option = std::find(words.rbegin(), words.rend(), "-x");
  return option == words.rend() || option == words.rbegin() ? "none" : *std::prev(option);
}

bool asks_for_driver(std::string_view word) {
  return word.starts_with("-fsanitize=") && word.find("fuzzer") != std::string_view::npos;
}

void translate_word(const std::string& word, Command& translated) {
  // afl-cc 4.35c drops this only from a list, and libFuzzer's hooks would be missing from the link.
  if (word == "-fsanitize=fuzzer-no-link") return;

  if (word == "-flto=thin") {
    // Edge ids are handed out, and clones chosen, with the whole program in one module.
    translated.emplace_back("-flto=full");
  } else if (word.starts_with("-x") && word.size() > 2) {
    // Unless it sees a separate -x, afl-cc lets clang take its run-time objects for source code.
    translated.insert(translated.end(), {"-x", word.substr(2)});
  } else if (asks_for_driver(word) && language_in_force(translated) != "none") {
    // afl-cc 4.04c puts its driver in this word's place, where clang would take it for source too.
    translated.insert(translated.end(), {"-x", "none", word, "-x", language_in_force(translated)});
  } else {
    translated.push_back(word);
  }
}

bool is_for_linker(std::string_view word) {
  constexpr std::array<std::string_view, 5> kSuffixes = {".o", ".obj", ".lo", ".a", ".so"};
  return !word.starts_with('-') && std::ranges::any_of(kSuffixes, [&](std::string_view suffix) {
    return word.ends_with(suffix);
  });
}

// Sends each run of objects and libraries straight to the linker as one word, in the same place.
// The first of a run stays, because it may be the value of an option such as -o.
Command with_objects_packed(const Command& words) {
  // Each response file takes a descriptor, so this keeps them to a hundred or so.
  const auto shortest_run = static_cast<std::ptrdiff_t>(words.size() / 128);
  Command packed;
  for (auto word = words.begin(); word != words.end();) {
    const auto rest = std::next(word);
    const auto end =
        is_for_linker(*word) ? std::find_if_not(rest, words.end(), is_for_linker) : rest;
    packed.push_back(*word);
    if (end - rest < shortest_run) {
      packed.insert(packed.end(), rest, end);
    } else {
      packed.push_back("-Wl," + as_response_file(Command(rest, end)));
    }
    word = end;
  }
  return packed;
}

// Bitcode would not show a probe the bytes that it looks for, such as those of a double.
bool wants_machine_code(const Command& words) {
  const auto stops_early = [](const std::string& word) { return word == "-c" || word == "-S"; };
  const auto needs_lto = [](const std::string& word) {
    return word == "-fwhole-program-vtables" || word == "-fvirtual-function-elimination" ||
           (word.starts_with("-fsanitize=") && word.find("cfi") != std::string::npos);
  };
  return std::ranges::any_of(words, is_autoconf_source) &&
         std::ranges::any_of(words, stops_early) && std::ranges::none_of(words, needs_lto) &&
         std::getenv("AFL_USE_CFISAN") == nullptr;
}

// It is built along with the linker's plugin, whose absence is the better error.
std::filesystem::path trap_plugin(int llvm_major) {
  return pass_plugin(llvm_major).replace_filename(fmt::format("traps-llvm{}.so", llvm_major));
}

// Later releases of afl-cc turn -fsanitize=undefined into traps too.
bool may_have_traps(const Command& words) {
  const auto asks = [](const std::string& word) {
    return word.starts_with("-fsanitize") &&
           (word.find("trap") != std::string::npos || word.find("undefined") != std::string::npos);
  };
  return std::getenv("AFL_USE_UBSAN") != nullptr || std::ranges::any_of(words, asks);
}

// Rewords what clang would accept, but afl-cc refuses or misreads. Response files are expanded,
// since afl-cc 4.04c does not look inside them for -c, -shared or -fsanitize=fuzzer.
Command translate_for_afl(const Command& arguments, const std::filesystem::path& compiler) {
  Command translated;
  for (const std::string& word : expand_response_files(arguments)) {
    if (!translated.empty() && forwards_next_word(translated.back())) {
      translated.push_back(word);
    } else {
      translate_word(word, translated);
    }
  }
  if (wants_machine_code(translated)) translated.emplace_back("-fno-lto");
  if (may_have_traps(translated)) {
    const int llvm_major = afl::describe_afl_compiler(compiler).llvm_major;
    translated.insert(translated.begin(), "-fpass-plugin=" + trap_plugin(llvm_major).string());
  }
  return translated.size() < kManyArguments ? translated : with_objects_packed(translated);
}

}  // namespace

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

  replace_process(command_within_limits(compiler, translate_for_afl(arguments, compiler)));
}

void become_llvm_program(std::string_view name, const Command& arguments) {
  const afl::AflBuild build = afl::describe_afl_compiler(afl::find_afl_compiler(afl::Language::kC));
  replace_process(command_within_limits(build.llvm_programs / name, arguments));
}

}  // namespace adarare::cc
