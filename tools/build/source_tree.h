// The user's sources. Many scripts build in their source tree, so each family gets its own copy:
// it finds no other family's objects there, and whatever it cleans away is not the user's.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

namespace adarare::build {

// Whether `path` is `folder` or lies below it. Both must be absolute and normal.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

class SourceTree {
 public:
  // Lists the files. Both folders must be canonical.
  SourceTree(std::filesystem::path root, const std::filesystem::path& bin);

  const std::filesystem::path& root() const { return root_; }

  // Fills the empty folder `copy`, calling `checkpoint` between files. Throws Error at once if
  // there is no room.
  void copy_to(const std::filesystem::path& copy, const std::function<void()>& checkpoint) const;

  // What stands for an absolute path once the tree is at `copy`: itself, if it is outside the tree.
  std::filesystem::path translate(const std::filesystem::path& path,
                                  const std::filesystem::path& copy) const;

 private:
  void copy_link(const std::filesystem::path& link, const std::filesystem::path& copy) const;

  std::filesystem::path root_;
  std::vector<std::filesystem::directory_entry> entries_;  // each folder before its contents
  uintmax_t bytes_ = 0;
};

}  // namespace adarare::build
