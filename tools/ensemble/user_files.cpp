#include "tools/ensemble/user_files.h"

#include <algorithm>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"

namespace adarare::ensemble {

namespace fs = std::filesystem;

fs::path find_target(const std::string& name) {
  if (const auto program = find_program(name)) return fs::absolute(*program);
  throw Error("there is no program {}. Give the path of one that `adarare build` made.", name);
}

std::vector<fs::path> list_seeds(const fs::path& seeds, const fs::path& out) {
  std::error_code failure;
  if (fs::is_regular_file(seeds, failure)) {
    if (seeds.filename().string().ends_with("_seed_corpus.zip")) {
      throw Error("{} is an archive of seeds. Unzip it, and give -i the folder.", seeds.string());
    }
    return {seeds};
  }
  fs::recursive_directory_iterator entry(seeds, failure);
  if (failure) {
    throw Error("cannot read the seeds in {}: {}. Give -i a folder of sample inputs.",
                seeds.string(), failure.message());
  }
  std::vector<fs::path> files;
  for (; entry != fs::end(entry); ++entry) {
    if (entry->path().filename().string().starts_with('.') ||
        (entry->is_directory(failure) && fs::equivalent(*entry, out, failure))) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(failure)) {
      files.push_back(*entry);
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace adarare::ensemble
