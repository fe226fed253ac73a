#include "tools/ensemble/store/project.h"

#include <algorithm>

#include "tools/ensemble/store/folder.h"

namespace adarare::store {

bool is_project(const std::filesystem::path& out) { return is_plain_file(out / kProjectFile); }

std::vector<std::string> started_harnesses(const std::filesystem::path& out) {
  const std::filesystem::path top = harness_folder(out, "");
  std::vector<std::string> names;
  if (!is_directory(top)) return names;
  for (std::filesystem::recursive_directory_iterator entry(top), end; entry != end; ++entry) {
    if (!is_ensemble(entry->path())) continue;
    entry.disable_recursion_pending();
    names.push_back(entry->path().lexically_relative(top));
  }
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace adarare::store
