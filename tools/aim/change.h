// A change to a source tree, from git or from a unified diff.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tools/harness/harness.h"

namespace adarare::aim {

// Lines in a row that were replaced by others. Either side may be empty.
struct Edit {
  uint32_t line = 0;  // in the new file: the first that was added, or the one after those removed
  std::vector<std::string> removed;
  std::vector<std::string> added;
};

struct ChangedFile {
  std::filesystem::path path;  // the new one, without git's prefix
  bool is_deleted = false;
  std::vector<Edit> edits;  // none if it is binary, or was only renamed
};

struct Change {
  std::filesystem::path root;  // that the paths most likely start at
  std::vector<ChangedFile> files;
};

// `name` is only for messages. Throws Error unless the text is a unified diff, or empty.
std::vector<ChangedFile> parse_patch(std::string_view text, const std::string& name);

// A file of that name is a patch. Otherwise git compares the working tree with the revision.
Change read_change(const std::string& revision_or_patch, const harness::Say& say);

}  // namespace adarare::aim
