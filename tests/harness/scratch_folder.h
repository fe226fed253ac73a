#pragma once

#include <filesystem>
#include <fstream>
#include <string_view>

#include "libadarare/support/scratch_folder.h"

namespace adarare::testing {

class ScratchFolder : public adarare::ScratchFolder {
 public:
  // Creates the file and any folders above it, and returns its path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view contents) const {
    std::filesystem::path file = path() / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << contents;
    return file;
  }
};

}  // namespace adarare::testing
