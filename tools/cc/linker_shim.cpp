#include "tools/cc/linker_shim.h"

#include <fmt/core.h>

#include <algorithm>

#include "libadarare/afl/programs/compiler.h"
#include "libadarare/config/settings.h"
#include "libadarare/support/error.h"
#include "libadarare/support/inherited_file.h"
#include "libadarare/support/installation.h"
#include "llvm-passes/plugin/handover.h"
#include "tools/cc/blind_spots.h"
#include "tools/cc/driver.h"
#include "tools/cc/link_inputs.h"
#include "tools/cc/messages.h"
#include "tools/cc/partial_link.h"
#include "tools/cc/probes.h"
#include "tools/cc/response_files.h"
#include "tools/cc/shared_libraries.h"
#include "tools/cc/twin_link.h"

namespace adarare::cc {
namespace {

// On LLVM 14, AFL++ selects the legacy pass manager, whose plugins register as they are loaded.
std::string load_flag(const afl::AflBuild& build, const std::filesystem::path& plugin) {
  return (build.llvm_major < 15 ? "-mllvm=-load=" : "--load-pass-plugin=") + plugin.string();
}

void hand_over(const afl::AflBuild& build, const config::Settings& settings,
               const FileDescriptor& receipt) {
  for (const std::string& warning : settings.warnings()) tell_user("warning", warning);
  for (const auto& [name, entry] : settings.entries()) {
    set_variable(plugin::resolved_variable(name), config::to_text(entry.value));
  }
  set_variable(plugin::kAflVersionVariable, std::to_string(build.version));
  set_variable(plugin::kReceiptVariable, std::to_string(receipt.get()));
}

// Returns why there is no twin, if so. That is news only if the program's own link succeeds.
std::string hand_over_twin(const afl::AflBuild& build, const std::string& linker,
                           const Command& words, const config::Settings& settings) {
  try {
    const FileDescriptor section =
        memory_file(link_twin(build, linker, words, settings.text("ADARARE_SANITIZE_IGNORE")));
    set_variable(plugin::kTwinFileVariable, lasting_path_of(section));
    return "";
  } catch (const Error& cause) {
    return cause.what();
  }
}

// Build systems probe the linker with these, and it then ignores its inputs.
bool only_prints(const std::string& word) {
  return word == "--version" || word == "-version" || word == "--help" || word == "-help" ||
         word == "-V";
}

bool is_users_bitcode(const LinkInput& input) {
  return input.has_bitcode() && !is_run_time_library(input.path);
}

// Returns false for what cannot have it. A shared library needs only the recorders, since its
// program runs the batches.
bool add_runtime(Command& words, const std::vector<LinkInput>& inputs) {
  if (!links_for_this_machine(words)) {
    tell_user("note", fmt::format("{} is for another architecture, so it gets no solver and no "
                                  "batches.",
                                  link_output(words).string()));
    return false;
  }
  if (links_shared_library(words)) {
    words.insert(words.begin(), own_library("recorders.o"));
    set_variable(plugin::kLibraryVariable, "1");
    return true;
  }
  words.insert(words.begin(), {own_library("runtime.o"), "--wrap=__libc_start_main",
                               "--wrap=__afl_manual_init", "--wrap=__afl_persistent_loop"});
  unpoison_drivers_input(words);
  const auto has_mutator = [](const LinkInput& input) {
    return !is_run_time_library(input.path) && file_contains(input.path, "LLVMFuzzerCustom");
  };
  if (std::ranges::any_of(inputs, has_mutator)) {
    words.insert(words.begin(), {own_library("mutator.o"), "--wrap=LLVMFuzzerMutate"});
  }
  return true;
}

void add_repeats_to_asan(Command& words, const std::vector<LinkInput>& inputs) {
  const auto is_asan = [](const LinkInput& input) {
    return input.path.filename().native().starts_with("libclang_rt.asan");
  };
  if (std::ranges::none_of(inputs, is_asan) || !links_for_this_machine(words)) return;
  words.push_back(own_library("repeats.o"));
  set_variable(plugin::kRepeatsVariable, "1");
}

int link_with_plugin(const afl::AflBuild& build, const std::string& linker, Command words) {
  const std::filesystem::path plugin = pass_plugin(build.llvm_major);
  const std::vector<LinkInput> inputs = find_link_inputs(words);
  start_ids_after_libraries(inputs);
  make_way_for_own_main(words);

  const FileDescriptor receipt = inheritable_copy(memory_file(""));
  const auto settings =
      config::Settings::resolve(config::Scope::kCompiler, config::current_environment());
  hand_over(build, settings, receipt);
  words.insert(words.begin(), load_flag(build, plugin));

  const bool gets_twin = settings.flag("ADARARE_SANITIZE") && wants_twin(words, inputs);
  const std::string twin_problem = gets_twin ? hand_over_twin(build, linker, words, settings) : "";
  add_repeats_to_asan(words, inputs);
  if (!add_runtime(words, inputs))
    set_variable(plugin::resolved_variable(plugin::kComparisonsSetting), "0");
  if (const int status = run_and_wait(command_within_limits(linker, words)); status != 0) {
    return status;
  }

  // afl-cc adds a bitcode object of its own to every link that it instruments. clang removes the
  // output when the link fails.
  const auto is_afls_bitcode = [](const LinkInput& input) {
    return input.has_bitcode() && is_run_time_library(input.path);
  };
  if (size_of(receipt) == 0 && std::ranges::any_of(inputs, is_afls_bitcode)) {
    throw Error(
        "{} did not run the plugin {}, so the program would have no calling-context coverage. "
        "Check that the linker is that of LLVM {}, and build AdaRare again.",
        linker, plugin.string(), build.llvm_major);
  }
  if (is_probe(link_output(words))) return 0;
  warn_of_blind_spots(link_output(words), inputs, read_file(path_of(receipt), size_of(receipt)));
  if (!twin_problem.empty()) {
    tell_user("note", fmt::format("{} gets no twin, so memory errors that do not crash it will be "
                                  "missed: {}.",
                                  link_output(words).string(), twin_problem));
  }
  if (std::ranges::none_of(inputs, is_users_bitcode)) {
    tell_user("note", fmt::format("{} gets no clones, because none of its objects is bitcode. "
                                  "Compile them with adarare-clang-lto, and without -fno-lto.",
                                  link_output(words).string()));
  }
  return 0;
}

}  // namespace

int act_as_linker(const Command& arguments) {
  const std::string compiler = get_variable(kAflCompilerVariable);
  if (compiler.empty()) {
    throw Error("this is not a linker of its own. Link with adarare-clang-lto.");
  }
  const afl::AflBuild build = afl::describe_afl_compiler(compiler);
  const std::string users_linker = get_variable(kUsersLinkerVariable);
  const std::string& linker = users_linker.empty() ? build.linker : users_linker;

  const Command words = expand_response_files(arguments);
  if (std::ranges::any_of(words, only_prints))
    replace_process(command_within_limits(linker, words));
  if (is_partial_link(words)) return link_partially(linker, words);
  return link_with_plugin(build, linker, words);
}

}  // namespace adarare::cc
