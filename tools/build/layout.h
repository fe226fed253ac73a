// Where `adarare build` puts each family. $OUT/PATH becomes bin/PATH in the context-sensitive
// build, and bin/FAMILY/PATH in the others.
#pragma once

#include <filesystem>

#include "libadarare/binary/family_builds.h"
#include "tools/build/families.h"

namespace adarare::build {

using binary::kStateFolder;

// In the state folder, if the output folder was made for the builds and so is no part of the
// sources.
constexpr const char* kMadeMark = "made";

inline std::filesystem::path family_folder(const std::filesystem::path& bin, Family family) {
  return family == Family::kContext ? bin : bin / family_name(family);
}

}  // namespace adarare::build
