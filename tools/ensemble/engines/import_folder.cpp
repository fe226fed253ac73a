// When libFuzzer sees a later time on its corpus folder than it last did, it runs the files that
// are no older than that earlier time. Both are whole seconds, so with true times it would miss
// some imports and repeat others. These times are therefore made up, far ahead of any that its own
// writes set: each batch has the folder's last time, and then the folder moves on by a second.
#include "tools/ensemble/engines/import_folder.h"

#include <fmt/core.h>

#include "libadarare/support/files.h"
#include "libadarare/support/hash.h"

namespace adarare::engines {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kImportPrefix = "import-";

}  // namespace

void ImportFolders::add_seeds(std::span<const fs::path> files) {
  for (const fs::path& file : files) fs::create_symlink(fs::absolute(file), seeds_ / next_name());
  if (files.empty()) replace_file(seeds_ / next_name(), "\n");
  fs::create_directory(imports_);
  stamp_ = fs::file_time_type::clock::now() + std::chrono::hours(24 * 365);
  restamp();
}

void ImportFolders::add_imports(std::span<const fs::path> files, uintmax_t cut_at) {
  if (files.empty()) return;
  for (const fs::path& file : files) {
    std::error_code absent;
    if (!fs::exists(file, absent)) continue;
    const fs::path copy = imports_ / next_name();
    fs::copy_file(file, copy);
    fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add);  // for honggfuzz
    if (fs::file_size(copy) > cut_at) fs::resize_file(copy, cut_at);
    fs::last_write_time(copy, stamp_);
  }
  stamp_ += std::chrono::seconds(1);
  restamp();
}

void ImportFolders::restamp() const { fs::last_write_time(imports_, stamp_); }

bool ImportFolders::withdraw(const fs::path& file) const {
  const uintmax_t size = fs::file_size(file);
  const uint64_t content = hash_file(file);
  bool found = false;
  for (const fs::path& folder : {seeds_, imports_}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      std::error_code absent;
      if (entry.path().filename().native().starts_with(kImportPrefix) &&
          entry.file_size(absent) == size && hash_file(entry) == content) {
        found |= fs::remove(entry);
      }
    }
  }
  return found;
}

fs::path ImportFolders::next_name() { return fmt::format("{}{:09}", kImportPrefix, count_++); }

}  // namespace adarare::engines
