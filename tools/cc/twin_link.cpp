#include "tools/cc/twin_link.h"

#include <algorithm>
#include <array>
#include <iomanip>
#include <sstream>
#include <string_view>

#include "libadarare/binary/twin.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/inherited_file.h"
#include "libadarare/support/installation.h"
#include "libadarare/support/scratch_folder.h"
#include "libadarare/support/text.h"
#include "llvm-passes/plugin/handover.h"
#include "tools/cc/probes.h"
#include "tools/cc/response_files.h"

namespace adarare::cc {
namespace {

bool has_word(const Command& words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

// AddressSanitizer's library has all that this one does.
constexpr std::string_view kUbsanLibrary = "libclang_rt.ubsan_standalone";

bool is_sanitizer_library(const LinkInput& input) {
  const std::string name = input.path.filename();
  return name.starts_with("libclang_rt.") && name.find("san") != std::string::npos &&
         !name.starts_with(kUbsanLibrary);
}

// AFL++'s pass would only slow the twin, and its reports need symbols. Where Linux randomises 32
// bits of an address, a position-independent program may land on the heap of LLVM 14's sanitizer.
bool is_unwanted(std::string_view word) {
  constexpr std::array<std::string_view, 5> kOptions = {"-s", "-S", "--strip-all", "--strip-debug",
                                                        "-pie"};
  return word.ends_with("/SanitizerCoverageLTO.so") ||
         word.find(kUbsanLibrary) != std::string_view::npos ||
         std::ranges::find(kOptions, word) != kOptions.end();
}

// The words with which this clang would link AddressSanitizer into such a file.
Command sanitizer_words(const afl::AflBuild& build, const Command& words) {
  Command query = {build.llvm_programs / "clang", "-###", "-fsanitize=address", "/dev/null"};
  if (has_word(words, "-lstdc++") || has_word(words, "-lc++"))
    query.emplace_back("--driver-mode=g++");
  if (links_shared_library(words)) query.emplace_back("-shared");

  std::istringstream answer(capture_output(query, own_environment()));
  Command runtime;
  for (std::string word; answer >> std::quoted(word);) {
    if (word.find("libclang_rt.asan") == std::string::npos) continue;
    if (word.starts_with("--dynamic-list=")) {
      runtime.push_back(word);
    } else if (is_plain_file(word)) {
      runtime.insert(runtime.end(), {"--whole-archive", word, "--no-whole-archive"});
    } else {
      throw Error("{} is missing. Install libclang-rt-{}-dev", word, build.llvm_major);
    }
  }
  return runtime;
}

// The twin of a library is put in its place through LD_LIBRARY_PATH. That applies only to one that
// the program asks for by name, and not by a path.
void ask_for_libraries_by_name(Command& words, const std::filesystem::path& folder) {
  for (const LinkInput& input : find_link_inputs(words)) {
    const auto word = std::ranges::find(words, input.path.native());
    const std::filesystem::path link = folder / input.path.filename();
    if (input.kind != InputKind::kSharedLibrary || word == words.end() || exists(link)) continue;
    create_symlink(absolute(input.path), link);
    *word = "-l:" + link.filename().native();
  }
  words.insert(words.begin(), "-L" + folder.native());
}

// As LLVM can read it, however the user's editor saved it.
std::string plain_ignore_list(const std::string& file) {
  constexpr size_t kLargestList = 16 << 20;
  return lasting_path_of(
      memory_file(file.empty() ? "" : decode_text(read_file(file, kLargestList))));
}

std::string first_error(std::string_view output) {
  constexpr std::string_view kMark = "error: ";
  for (const std::string_view line : split_lines(output)) {
    if (const size_t at = line.find(kMark); at != std::string_view::npos)
      return std::string(line.substr(at + kMark.size()));
  }
  return "the linker failed without a word";
}

}  // namespace

bool wants_twin(const Command& words, const std::vector<LinkInput>& inputs) {
  return !is_probe(link_output(words)) && std::ranges::none_of(inputs, is_sanitizer_library) &&
         get_variable("AFL_LLVM_CMPLOG").empty() && get_variable("AFL_CMPLOG").empty();
}

std::string link_twin(const afl::AflBuild& build, const std::string& linker, Command words,
                      const std::string& ignore_list) {
  const bool is_library = links_shared_library(words);
  if (!is_library && !has_word(words, "-dynamic-linker")) {
    throw Error("AddressSanitizer does not work in a static program. Link without -static");
  }
  if (!links_for_this_machine(words)) throw Error("it is for another architecture");

  Command runtime = sanitizer_words(build, words);
  runtime.push_back(own_library("repeats.o"));
  std::erase_if(words, is_unwanted);
  words.insert(words.begin(), runtime.begin(), runtime.end());
  if (is_library) {
    // The program's twin has the sanitizer's functions.
    words.emplace_back("--unresolved-symbols=ignore-all");
  } else {
    words.insert(words.end(),
                 {"-Bdynamic", "--no-as-needed", "-lpthread", "-lrt", "-lm", "-ldl", "-lresolv"});
  }
  const ScratchFolder folder;
  ask_for_libraries_by_name(words, folder.path());
  // Of two such options the later wins.
  const std::filesystem::path twin = folder.path() / "twin";
  words.insert(words.end(), {"--lto-O0", "--enable-new-dtags", "--no-fatal-warnings", "-o", twin});

  std::vector<std::string> environment = own_environment();
  environment.push_back(
      fmt::format("{}={}", plugin::kTwinLinkVariable, plain_ignore_list(ignore_list)));
  const std::string output = capture_output(command_within_limits(linker, words), environment);
  if (!is_plain_file(twin)) throw Error("{}", first_error(output));
  return binary::pack_twin(read_file(twin, binary::kLargestTwin));
}

}  // namespace adarare::cc
