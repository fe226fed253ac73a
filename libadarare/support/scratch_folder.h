#pragma once

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string>

#include "libadarare/support/error.h"

namespace adarare {

// A new empty folder that is removed, with its contents, at the end of the scope.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = std::filesystem::temp_directory_path() / "adarare-XXXXXX";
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
