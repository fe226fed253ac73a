#include "tools/cc/coverage.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <limits>
#include <set>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "tools/cc/link_inputs.h"
#include "tools/cc/response_files.h"

namespace adarare::cc {
namespace {

bool names_source_file(const std::filesystem::path& word) {
  constexpr std::array kEndings = {".c", ".cc", ".cpp", ".cxx", ".c++", ".C"};
  return std::ranges::count(kEndings, word.extension().native()) != 0 && is_plain_file(word);
}

// A profile knows a static function by its name and its file's, without the folder. So helper() in
// a/util.c and in b/util.c would share one set of counts.
void tell_static_functions_apart(const Command& words, Command& command) {
  std::set<std::filesystem::path> sources;
  std::set<std::filesystem::path> names;
  for (const std::filesystem::path word : words) {
    if (!names_source_file(word)) continue;
    sources.insert(std::filesystem::absolute(word).lexically_normal());
    names.insert(word.filename());
  }
  if (sources.size() == 1) {
    command.insert(command.end(), {"-Xclang", "-main-file-name", "-Xclang", *sources.begin()});
  } else if (names.size() < sources.size()) {
    command.emplace_back("-funique-internal-linkage-names");
  }
}

// Whether the code walks a section of its own, from __start_NAME to __stop_NAME. Nothing else need
// lead to the entries there, so the linker would drop them.
bool walks_own_section(const LinkInput& input) {
  if (is_run_time_library(input.path) || input.kind == InputKind::kSharedLibrary) return false;
  constexpr std::string_view kStart = "__start_";
  if (!file_contains(input.path, kStart)) return false;
  const std::string bytes = read_file(input.path, std::numeric_limits<size_t>::max() / 2);
  for (size_t at = bytes.find(kStart); at != bytes.npos; at = bytes.find(kStart, at + 1)) {
    const std::string_view name = std::string_view(bytes).substr(at + kStart.size());
    if (!name.starts_with("__llvm_") && !name.starts_with("__sancov_")) return true;
  }
  return false;
}

}  // namespace

void become_coverage_compiler(bool is_cxx, const Command& arguments) {
  const std::string compiler = get_variable(kCoverageVariable);
  if (compiler.empty()) throw Error("{} works only under `adarare build`.", kCoverageCompiler);
  Command command = {compiler + (is_cxx ? "++" : "")};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const auto is_operand = [](const std::string& word) { return word == "-" || word[0] != '-'; };
  if (std::ranges::none_of(arguments, is_operand)) replace_process(command);

  // Configure's tests and the build's own generators write their profiles nowhere. Relocated
  // counters can live in the profile itself, where they outlast _exit() and a kill. llvm-cov cannot
  // read bitcode.
  command.insert(command.end(),
                 {"-fprofile-instr-generate=/dev/null", "-fcoverage-mapping", "-mllvm",
                  "-runtime-counter-relocation", "-ffunction-sections", "-fdata-sections",
                  "-fno-lto", "-Wno-unused-command-line-argument"});
  tell_static_functions_apart(expand_response_files(arguments), command);
  replace_process(command);
}

void drop_unreachable_counters(Command& words) {
  if (get_variable(kCoverageVariable).empty()) return;
  if (std::ranges::count(words, "-r") + std::ranges::count(words, "--relocatable") != 0) return;
  if (std::ranges::any_of(find_link_inputs(words), walks_own_section)) return;
  words.insert(words.end(), {"--gc-sections", "-z", "start-stop-gc"});
}

}  // namespace adarare::cc
