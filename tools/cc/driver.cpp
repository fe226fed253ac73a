#include "tools/cc/driver.h"

#include <algorithm>
#include <string_view>

#include "libadarare/support/files.h"
#include "libadarare/support/inherited_file.h"
#include "tools/cc/coverage.h"
#include "tools/cc/link_inputs.h"
#include "tools/cc/response_files.h"

namespace adarare::cc {
namespace {

constexpr std::string_view kAflDriver = "libAFLDriver.a";
constexpr std::string_view kRunDriver = "LLVMFuzzerRunDriver";

Command::iterator find_file(Command& words, std::string_view name_start) {
  return std::ranges::find_if(words, [&](const std::filesystem::path& word) {
    return word.filename().native().starts_with(name_start);
  });
}

// An archive is no evidence, since the member with the symbol may stay out of the link.
bool calls_run_driver(const LinkInput& input) {
  const bool is_code = input.kind == InputKind::kBitcode || input.kind == InputKind::kNative;
  return is_code && input.path.extension() != ".a" && file_contains(input.path, kRunDriver);
}

}  // namespace

void make_way_for_own_main(Command& words) {
  constexpr std::string_view kLibfuzzer = "libclang_rt.fuzzer";
  auto libfuzzer = find_file(words, "libclang_rt.fuzzer-");
  if (libfuzzer == words.end()) libfuzzer = find_file(words, "libclang_rt.fuzzer.a");
  if (libfuzzer == words.end() && find_file(words, kAflDriver) == words.end()) return;
  if (std::ranges::none_of(find_link_inputs(words), calls_run_driver)) return;

  if (libfuzzer != words.end()) {
    libfuzzer->insert(libfuzzer->rfind(kLibfuzzer) + kLibfuzzer.size(), "_no_main");
  } else {
    // Only the driver's own main(), which has given way, would call this.
    words.push_back(lasting_path_of(memory_file("PROVIDE(LLVMFuzzerTestOneInput = main);\n")));
  }
}

void unpoison_drivers_input(Command& words) {
  if (find_file(words, "libclang_rt.msan") == words.end()) return;
  if (find_file(words, kAflDriver) == words.end()) return;
  // The wrapping would draw the driver into a program that has no use for it.
  const auto is_harness = [](const LinkInput& input) {
    return !is_run_time_library(input.path) && file_contains(input.path, "LLVMFuzzer");
  };
  if (std::ranges::any_of(find_link_inputs(words), is_harness)) {
    words.push_back(std::string("--wrap=").append(kRunDriver));
  }
}

void become_system_linker(const Command& arguments) {
  Command words = expand_response_files(arguments);
  make_way_for_own_main(words);
  drop_unreachable_counters(words);
  replace_process(command_within_limits("ld", words));
}

}  // namespace adarare::cc
