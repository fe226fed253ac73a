// Finds the other builds that `adarare build` made of a program.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace adarare::binary {

// Holds the logs and the copies of `adarare build`, and marks its output folder.
constexpr const char* kStateFolder = ".adarare-build";

// The path itself, then each path that its symbolic links lead through.
inline std::vector<std::filesystem::path> link_chain(const std::filesystem::path& path) {
  constexpr size_t kMostLinks = 40;  // as in Linux
  std::vector<std::filesystem::path> chain = {path};
  while (chain.size() <= kMostLinks) {
    std::error_code no_link;
    const std::filesystem::path text = std::filesystem::read_symlink(chain.back(), no_link);
    if (no_link) break;
    chain.push_back(chain.back().parent_path() / text);
  }
  return chain;
}

// The build of the absolute path `target` in a family, which may be one of the user's own. If there
// is none, where it belongs.
inline std::filesystem::path family_binary(const std::filesystem::path& target,
                                           std::string_view family) {
  namespace fs = std::filesystem;
  if (family == "context") return target;
  std::error_code absent;
  std::vector<fs::path> places;
  const std::vector<fs::path> chain = link_chain(target);
  for (const fs::path& name : chain) {
    const fs::path folder = fs::canonical(name.parent_path(), absent);
    for (fs::path bin = folder; bin.has_relative_path(); bin = bin.parent_path()) {
      if (!fs::exists(bin / kStateFolder, absent)) continue;
      places.push_back(bin / family / (folder / name.filename()).lexically_relative(bin));
      break;
    }
  }
  // A folder that was laid out by hand has no mark.
  for (const fs::path& name : chain)
    places.push_back(name.parent_path() / family / name.filename());
  for (const fs::path& place : places) {
    if (fs::is_regular_file(place, absent)) return place;
  }
  return places.front();
}

}  // namespace adarare::binary
