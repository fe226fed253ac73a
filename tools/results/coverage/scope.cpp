#include "tools/results/coverage/scope.h"

#include <fnmatch.h>

#include <algorithm>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/text.h"

namespace adarare::coverage {
namespace {

using File = SourceCounts::value_type;

// A pattern that matches a folder matches all below it.
bool matches(const std::string& pattern, const File& file) {
  std::string tidy = std::filesystem::path(pattern).lexically_normal();
  if (tidy.ends_with('/')) tidy.pop_back();
  const std::string& name = tidy.starts_with('/') ? file.second.path.native() : file.first.first;
  return fnmatch(tidy.c_str(), name.c_str(), FNM_LEADING_DIR) == 0;
}

bool matches_any(const std::vector<std::string>& patterns, const File& file) {
  return std::ranges::any_of(patterns, [&](const auto& pattern) { return matches(pattern, file); });
}

// Empty for a file of the library.
std::string_view default_reason(const File& file) {
  for (const auto& [place, function] : file.second.functions) {
    if (function.symbol == "LLVMFuzzerTestOneInput") return "harness";
  }
  constexpr std::array<std::string_view, 9> kTestFolders = {"test",     "tests",     "testsuite",
                                                            "unittest", "unittests", "fuzz",
                                                            "fuzzer",   "fuzzers",   "fuzzing"};
  const std::filesystem::path label = file.first.first;
  if (label.is_absolute()) return "";
  for (const std::filesystem::path& folder : label.parent_path()) {
    if (std::ranges::count(kTestFolders, to_lower(folder.native())) != 0) return "tests";
  }
  return "";
}

}  // namespace

std::vector<LeftOut> leave_out_files(SourceCounts& counts, const Options& options,
                                     std::vector<std::string>& warnings) {
  std::erase_if(counts, [](const File& file) { return file.second.lines.empty(); });
  if (counts.empty()) {
    throw Error(
        "the coverage build maps none of your source. Name its folder with `adarare build --src`.");
  }
  for (const auto* patterns : {&options.exclude, &options.include}) {
    for (const std::string& pattern : *patterns) {
      if (std::ranges::any_of(counts, [&](const File& file) { return matches(pattern, file); }))
        continue;
      warnings.push_back(fmt::format("{} matches no file. Their names are like {}.",
                                     shell_word(pattern), printable(counts.begin()->first.first)));
    }
  }

  // A target may be all in its harness's file.
  const bool has_library =
      std::ranges::any_of(counts, [](const File& file) { return default_reason(file).empty(); });
  std::vector<LeftOut> left_out;
  std::erase_if(counts, [&](const File& file) {
    if (matches_any(options.include, file)) return false;
    std::string_view reason = has_library ? default_reason(file) : "";
    if (matches_any(options.exclude, file)) reason = "excluded";
    if (!reason.empty()) left_out.push_back({printable(file.first.first), std::string(reason)});
    return !reason.empty();
  });
  if (counts.empty()) throw Error("--exclude leaves no file to count. Give a narrower pattern.");
  return left_out;
}

}  // namespace adarare::coverage
