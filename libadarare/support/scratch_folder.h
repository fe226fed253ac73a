#pragma once

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string>

#include "libadarare/support/error.h"

namespace adarare {

// TMPDIR or /tmp. Throws Error if that is no folder.
inline std::filesystem::path temporary_folder() {
  std::error_code failure;
  std::filesystem::path folder = std::filesystem::temp_directory_path(failure);
  if (!failure) return folder;
  throw Error("there is no folder for temporary files: {}. Set TMPDIR to one that can be written.",
              failure.message());
}

// A new empty folder that is removed, with its contents, at the end of the scope.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = temporary_folder() / "adarare-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
      throw Error("cannot create {}: {}. Set TMPDIR to a folder that can be written.", name,
                  std::strerror(errno));
    }
    path_ = name;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace adarare
