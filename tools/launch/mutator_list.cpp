#include "tools/launch/mutator_list.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>

#include "libadarare/support/files.h"
#include "libadarare/support/inherited_file.h"
#include "libadarare/support/text.h"

namespace adarare::launch {
namespace {

// afl-fuzz has no way to quote these.
bool separates_mutators(char letter) { return letter == ';' || letter == ':' || letter == ','; }

std::string path_without_separators(const std::filesystem::path& library) {
  const std::string& path = library.native();
  if (std::none_of(path.begin(), path.end(), separates_mutators)) return path;
  const FileDescriptor folder = open_file(library.parent_path(), O_PATH | O_DIRECTORY);
  return lasting_path_of(folder) / library.filename();
}

// A copy from another installation counts too: two controllers would write one log.
bool is_same_library(const std::filesystem::path& entry, const std::filesystem::path& library) {
  std::error_code absent;
  return entry.filename() == library.filename() ||
         std::filesystem::equivalent(entry, library, absent);
}

}  // namespace

std::string mutator_list(const std::filesystem::path& library, std::string_view users_list) {
  std::string others = fmt::format(";{};", users_list);
  const std::string whole = fmt::format(";{};", library.string());
  // Taken out before the list is split, because this path may hold separators.
  if (const size_t at = others.find(whole); at != std::string::npos) {
    others.replace(at, whole.size(), ";");
  }
  std::replace_if(others.begin(), others.end(), separates_mutators, ';');

  std::string list = path_without_separators(library);
  for (const std::string_view entry : split(others, ';')) {
    // afl-fuzz loops for ever on an empty entry.
    if (!entry.empty() && !is_same_library(entry, library)) list.append(";").append(entry);
  }
  return list;
}

bool has_second_post_processor(std::string_view list) {
  const auto entries = split(list, ';');
  return std::any_of(entries.begin() + 1, entries.end(), [](std::string_view entry) {
    return file_contains(entry, "afl_custom_post_process");
  });
}

}  // namespace adarare::launch
