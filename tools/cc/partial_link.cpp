#include "tools/cc/partial_link.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <limits>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/scratch_folder.h"
#include "tools/cc/link_inputs.h"
#include "tools/cc/messages.h"
#include "tools/cc/response_files.h"

namespace adarare::cc {
namespace {

bool is_for_last_link(const std::string& word) {
  return word == "--lto-legacy-pass-manager" || word.ends_with("/SanitizerCoverageLTO.so") ||
         (!word.starts_with('-') && is_run_time_library(word));
}

// Linker scripts and raw data make sections, which bitcode has no place for.
bool shapes_sections(const std::string& word) {
  return word.starts_with("-T") || word.starts_with("--script") || word == "-b" ||
         word.starts_with("--format") || word.starts_with("--defsym");
}

int run_linker(const std::string& linker, Command words, const Command& more = {}) {
  words.insert(words.end(), more.begin(), more.end());
  return run_and_wait(command_within_limits(linker, words));
}

// lld picks the archive members and resolves the symbols. Its own bitcode output carries a mark
// that LLVM 14 refuses to link again, so the module is taken from the stage before.
int merge_bitcode(const std::string& linker, const Command& words) {
  const std::filesystem::path output = link_output(words);
  const ScratchFolder folder;
  const std::string draft = folder.path() / "merged";
  const int status = run_linker(
      linker, words, {"-o", draft, "--save-temps", "--plugin-opt=emit-llvm", "--lto-O0"});
  if (status != 0) return status;

  const std::string module = draft + ".0.0.preopt.bc";
  const bool archives_gave_nothing = !std::filesystem::exists(module);
  if (archives_gave_nothing) return run_linker(linker, words);

  const std::string merged = read_file(module, std::numeric_limits<size_t>::max());
  if (!write_all(open_file(output, O_WRONLY | O_CREAT | O_TRUNC), merged)) {
    throw Error("cannot write {}: {}", output.string(), std::strerror(errno));
  }
  return 0;
}

int compile_with_guards(const std::string& linker, const Command& words) {
  const int status =
      run_linker(linker, words,
                 {"--lto-newpm-passes=lto<O2>,sancov-module", "-mllvm=-sanitizer-coverage-level=3",
                  "-mllvm=-sanitizer-coverage-trace-pc-guard"});
  if (status == 0) {
    tell_user("note", fmt::format("{} gets edge coverage but no clones, because -r joins bitcode "
                                  "with machine code. Keep the two in separate objects.",
                                  link_output(words).string()));
  }
  return status;
}

}  // namespace

bool is_partial_link(const Command& words) {
  return std::ranges::any_of(words, [](const std::string& word) {
    return word == "-r" || word == "--relocatable" || word == "-relocatable";
  });
}

int link_partially(const std::string& linker, Command words) {
  std::erase_if(words, is_for_last_link);
  const std::vector<LinkInput> inputs = find_link_inputs(words);
  if (std::ranges::none_of(inputs, &LinkInput::has_bitcode)) {
    return run_linker(linker, words);
  }
  const bool only_bitcode = std::ranges::none_of(words, shapes_sections) &&
                            std::ranges::all_of(inputs, [](const auto& each) {
                              return each.kind == InputKind::kBitcode;
                            });
  return only_bitcode ? merge_bitcode(linker, words) : compile_with_guards(linker, words);
}

}  // namespace adarare::cc
