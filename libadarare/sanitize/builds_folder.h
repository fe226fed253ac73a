#pragma once

#include <sys/statvfs.h>

#include <filesystem>
#include <optional>

#include "libadarare/support/scratch_folder.h"

namespace adarare::sanitize {

// An empty folder for twins, which goes at the end of the scope. It is in the campaign's own
// folder, so that what a kill leaves is removed by a resume, or with the campaign. A RAM disk often
// runs no programs, and then it is a temporary one.
class BuildsFolder {
 public:
  explicit BuildsFolder(const std::filesystem::path& campaign)
      : path_(absolute(campaign) / ".adarare_builds") {
    struct statvfs mount {};
    if (statvfs(campaign.c_str(), &mount) == 0 && (mount.f_flag & ST_NOEXEC) != 0)
      path_ = scratch_.emplace().path();
    clear();
  }
  BuildsFolder(const BuildsFolder&) = delete;
  BuildsFolder& operator=(const BuildsFolder&) = delete;
  ~BuildsFolder() { clear(); }

  const std::filesystem::path& path() const { return path_; }

 private:
  void clear() const {
    std::error_code ignored;
    if (!scratch_) std::filesystem::remove_all(path_, ignored);
  }

  std::optional<ScratchFolder> scratch_;
  std::filesystem::path path_;
};

}  // namespace adarare::sanitize
