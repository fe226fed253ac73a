#pragma once

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <string>

#include "libadarare/support/files.h"

namespace adarare::engines {

// Opens the same file in our descendants, which inherit no descriptors.
inline std::filesystem::path path_through_us(const FileDescriptor& file) {
  return fmt::format("/proc/{}/fd/{}", getpid(), file.get());
}

// A name for a folder that can stand in a list of libraries or of sanitizer options, which have no
// way to quote their separators. It lasts as long as this object.
class PlainPath {
 public:
  explicit PlainPath(const std::filesystem::path& folder) : path_(folder) {
    if (folder.native().find_first_of(" \t\r\n;:,") == std::string::npos) return;
    held_ = open_file(folder, O_PATH | O_DIRECTORY);
    path_ = path_through_us(held_);
  }

  const std::filesystem::path& path() const { return path_; }

 private:
  FileDescriptor held_;
  std::filesystem::path path_;
};

}  // namespace adarare::engines
