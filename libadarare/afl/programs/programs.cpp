#include "libadarare/afl/programs/programs.h"

#include <unistd.h>

#include <cstdio>
#include <vector>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/process.h"
#include "libadarare/support/text.h"

namespace adarare::afl {
namespace {

// True of any installation's wrapper, since there may be several on PATH.
bool is_wrapper(const std::filesystem::path& program) {
  const std::filesystem::path file = std::filesystem::canonical(program);
  return file.filename().string().starts_with("adarare-") ||
         file.parent_path().string().ends_with("/libexec/adarare");
}

}  // namespace

std::filesystem::path find_afl_program(std::string_view name) {
  const std::string afl_path = get_variable("AFL_PATH");
  const std::string search_path = get_variable("PATH");

  std::vector<std::string_view> folders =
      split(search_path.empty() ? std::string_view("/usr/bin:/bin") : search_path, ':');
  if (!afl_path.empty()) folders.insert(folders.begin(), afl_path);
  for (const std::string_view folder : folders) {
    auto candidate = std::filesystem::absolute(folder.empty() ? "." : folder) / name;
    if (find_program(candidate.string()) && !is_wrapper(candidate)) return candidate;
  }
  throw Error(
      "{} is neither in AFL_PATH nor on PATH. Install AFL++ (apt-get install afl++), or set "
      "AFL_PATH to the folder of your own build.",
      name);
}

std::string ask_afl_program(const std::filesystem::path& program, const std::string& option) {
  std::vector<std::string> kept = own_environment();
  std::erase_if(kept, [](std::string_view pair) {
    return pair.starts_with("AFL_") && (!pair.starts_with("AFL_PATH=") || pair.ends_with('='));
  });
  return capture_output({program, option}, kept);
}

bool is_patched(const std::filesystem::path& afl_fuzz) {
  return file_contains(afl_fuzz, "afl_custom_adarare_attach");
}

std::optional<int> version_in_banner(const std::string& text, const std::string& program) {
  const size_t banner = text.find(program + "++");
  int release = 0;
  int update = 0;
  if (banner == std::string::npos ||
      std::sscanf(&text[banner + program.size()], "++%4d.%2d", &release, &update) != 2) {
    return std::nullopt;
  }
  return release * 100 + update;
}

std::optional<int> afl_version(const std::filesystem::path& afl_fuzz) {
  // Releases that lack this option refuse it, but only after a banner with the same words.
  return version_in_banner(ask_afl_program(afl_fuzz, "--version"), "afl-fuzz");
}

}  // namespace adarare::afl
