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
#include "tools/cc/response_files.h"

namespace adarare::cc {
namespace {

// afl-cc 4.35c stops at 2,048 arguments, with its own and those in response files counted.
constexpr size_t kManyArguments = 1024;

// These hand the next word to another program, so it is not clang's to read.
bool forwards_next_word(std::string_view word) {
  return word.starts_with("-X") || word == "-mllvm";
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

// Rewords what clang would accept, but afl-cc refuses or misreads. Response files are expanded,
// since afl-cc 4.04c does not look inside them for -c, -shared or -fsanitize=fuzzer.
Command translate_for_afl(const Command& arguments) {
  Command translated;
  for (const std::string& word : expand_response_files(arguments)) {
    if (!translated.empty() && forwards_next_word(translated.back())) {
      translated.push_back(word);
    } else {
      translate_word(word, translated);
    }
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

  replace_process(command_within_limits(compiler, translate_for_afl(arguments)));
}

void become_llvm_program(std::string_view name, const Command& arguments) {
  const afl::AflBuild build = afl::describe_afl_compiler(afl::find_afl_compiler(afl::Language::kC));
  replace_process(command_within_limits(build.llvm_programs / name, arguments));
}

}  // namespace adarare::cc
