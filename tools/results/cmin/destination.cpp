#include "tools/results/cmin/destination.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"

namespace adarare::cmin {
namespace {

namespace fs = std::filesystem;

fs::path real_folder(const fs::path& path) {
  const fs::path real = weakly_canonical(absolute(path));
  return real.has_filename() ? real : real.parent_path();
}

}  // namespace

Destination::Destination(const fs::path& folder, const std::vector<fs::path>& sources) {
  if (folder.empty()) throw Error("-o is empty; give a new folder for the result");
  folder_ = real_folder(folder);
  const std::string name = printable(folder.native());
  for (const fs::path& source : sources) {
    const fs::path real = real_folder(source);
    if (std::mismatch(real.begin(), real.end(), folder_.begin(), folder_.end()).first ==
        real.end()) {
      throw Error(
          "{} is within the source {}, which is never changed. Give -o a folder outside it.", name,
          printable(source.native()));
    }
  }
  if (exists(folder_) && !(is_directory(folder_) && is_empty(folder_))) {
    throw Error(
        "{} is not an empty folder. Give -o a new one; to merge what is there, name it as a "
        "source too.",
        name);
  }
  fs::path nearest = folder_;
  while (!exists(nearest)) nearest = nearest.parent_path();
  if (access((nearest / ".").c_str(), W_OK) != 0) {
    throw Error("cannot write {}: {}. Give -o another folder.", name, std::strerror(errno));
  }
}

Destination::~Destination() {
  std::error_code ignored;
  if (!draft_.empty()) remove_all(draft_, ignored);
}

const fs::path& Destination::draft() {
  const fs::path place = draft_.empty() && exists(folder_) ? folder_ : folder_.parent_path();
  for (int number = 0; draft_.empty(); ++number) {
    const fs::path path = place / fmt::format(".adarare-cmin-{}", number);
    if (create_directories(path)) draft_ = path;
  }
  return draft_;
}

void Destination::write(const fs::path& name, std::string_view contents) {
  const fs::path path = draft() / name;
  if (name.has_parent_path()) create_directory(path.parent_path());
  FileDescriptor file = create_file(path);
  if (!write_all(file, contents) || !file.close()) {
    throw Error("cannot write {}: {}", printable((folder_ / name).native()), std::strerror(errno));
  }
}

void Destination::publish() {
  if (draft().parent_path() != folder_) {
    rename(draft_, folder_);
    draft_.clear();
    return;
  }
  const std::vector<fs::path> files(fs::directory_iterator(draft_), {});
  for (const fs::path& file : files) rename(file, folder_ / file.filename());
}

}  // namespace adarare::cmin
