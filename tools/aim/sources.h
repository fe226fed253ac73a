// The source files, as the change and as the binaries name them, and what each changed line is.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libadarare/binary/line_table.h"
#include "tools/aim/change.h"
#include "tools/aim/outline.h"

namespace adarare::aim {

struct Source {
  explicit Source(std::string contents) : text(std::move(contents)), outline(text) {}
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  std::string text;
  Outline outline;
};

// A target is often built in a copy of the tree, and a patch's paths may start with folders of
// their own. So paths are matched by their ends.
class Sources {
 public:
  explicit Sources(std::filesystem::path root) : root_(std::move(root)) {}

  // The file below the root that has the longest end of this path, or else the path itself if it
  // is absolute. Empty if there is no such file.
  const std::filesystem::path& locate(const std::filesystem::path& path);

  // Null if it cannot be found or read.
  const Source* read(const std::filesystem::path& path);

  // The files of the table that a changed file may be.
  std::vector<uint32_t> match(const std::filesystem::path& changed, const binary::LineTable& table);

 private:
  std::filesystem::path root_;
  std::map<std::filesystem::path, std::filesystem::path> places_;
  std::map<std::filesystem::path, std::unique_ptr<Source>> sources_;
};

enum class FileKind : uint8_t { kDocument, kUnit, kHeader, kOther };

// By its name. A unit is a file that is compiled by itself.
FileKind kind_of(const std::filesystem::path& path);

// A line that was added or altered, or the place of lines that were removed.
struct ChangedLine {
  uint32_t number = 0;      // for a removal, that of the line after it
  bool is_removal = false;  // with nothing in its place
  const Definition* definition = nullptr;
};

// Whether the source has the lines that the change adds.
bool is_applied(const ChangedFile& file, const Source& source);

// Without those that hold only space and comments. `source` may be null.
std::vector<ChangedLine> changed_lines(const ChangedFile& file, const Source* source);

}  // namespace adarare::aim
