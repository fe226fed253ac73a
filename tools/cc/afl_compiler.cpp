#include "tools/cc/afl_compiler.h"

#include <unistd.h>

#include <optional>
#include <string_view>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/text.h"
#include "tools/cc/process.h"

namespace adarare::cc {
namespace {

// True of any installation's wrapper, since there may be several on PATH.
bool is_wrapper(const std::filesystem::path& program) {
  const std::filesystem::path file = std::filesystem::canonical(program);
  return file.filename().string().starts_with("adarare-") ||
         file.parent_path().string().ends_with("/libexec/adarare");
}

// What lies between the first `before` and the next `after`.
std::optional<std::string_view> between(std::string_view text, std::string_view before,
                                        std::string_view after) {
  const size_t start = text.find(before);
  if (start == std::string_view::npos) return std::nullopt;
  text.remove_prefix(start + before.size());
  const size_t end = text.find(after);
  if (end == std::string_view::npos) return std::nullopt;
  return text.substr(0, end);
}

// From the banner, "afl-cc++4.04c by ...", which may have colour codes after the name.
std::optional<int> afl_version_in(std::string_view help) {
  const size_t banner = help.find("afl-cc++");
  if (banner == std::string_view::npos) return std::nullopt;
  const std::string_view rest = help.substr(banner);
  const auto major = parse_number<int>(between(rest, "++", ".").value_or(""));
  const auto minor = parse_number<int>(rest.substr(rest.find('.') + 1, 2));
  if (!major || !minor) return std::nullopt;
  return *major * 100 + *minor;
}

// afl-cc has already complained about any AFL_* variable that it dislikes, and slept for it.
std::vector<std::string> environment_for_questions() {
  std::vector<std::string> kept;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view pair = *entry;
    if (!pair.starts_with("AFL_") || (pair.starts_with("AFL_PATH=") && !pair.ends_with('='))) {
      kept.emplace_back(pair);
    }
  }
  return kept;
}

}  // namespace

std::filesystem::path find_afl_compiler(Language language) {
  const std::string_view name = language == Language::kCxx ? "afl-clang-lto++" : "afl-clang-lto";
  const std::string afl_path = get_variable("AFL_PATH");
  const std::string search_path = get_variable("PATH");

  std::vector<std::string_view> folders =
      split(search_path.empty() ? std::string_view("/usr/bin:/bin") : search_path, ':');
  if (!afl_path.empty()) folders.insert(folders.begin(), afl_path);
  for (const std::string_view folder : folders) {
    const auto candidate = std::filesystem::absolute(folder.empty() ? "." : folder) / name;
    if (find_program(candidate.string()) && !is_wrapper(candidate)) return candidate;
  }
  throw Error(
      "cannot find AFL++'s {}. Install AFL++ (Debian's package is afl++), or set AFL_PATH to the "
      "folder that holds it.",
      name);
}

// The help text takes a millisecond and has all three facts. -dumpversion would start clang.
AflBuild describe_afl_compiler(const std::filesystem::path& compiler) {
  const std::string help = capture_output({compiler, "-h"}, environment_for_questions());
  const auto version = afl_version_in(help);
  const auto llvm = parse_number<int>(between(help, "afl-cc LLVM version ", " ").value_or(""));
  const auto linker = between(help, "afl-cc LTO with ld=", " -flto");
  if (!version || !llvm || !linker) {
    throw Error(
        "`{} -h` does not name the versions of AFL++ and LLVM and an LTO linker. Use AFL++ 4.04c "
        "or later, built with its LTO mode.",
        compiler.string());
  }
  return {*version, *llvm, std::string(linker->empty() ? "ld.lld" : *linker)};
}

}  // namespace adarare::cc
