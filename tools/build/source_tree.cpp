#include "tools/build/source_tree.h"

#include <algorithm>
#include <chrono>

#include "libadarare/support/error.h"
#include "tools/build/families.h"
#include "tools/build/file_kind.h"

namespace adarare::build {
namespace fs = std::filesystem;
namespace {

bool is_left_out(const fs::directory_entry& entry, const fs::path& bin) {
  const fs::path& path = entry.path();
  const fs::path name = path.filename();
  // These remember the compiler of an earlier build, and would override ours.
  if (name == "CMakeCache.txt" || name == "CMakeFiles" || name == "config.cache") return true;
  if (entry.is_symlink()) return false;
  if (!entry.is_directory()) return !entry.is_regular_file();

  std::error_code unreadable;
  const bool is_campaign = fs::exists(path / ".carol_decisions.csv", unreadable) ||
                           fs::exists(path / "fuzzer_stats", unreadable);
  const bool is_family = path.parent_path() == bin && find_family(name.native());
  return name == kStateFolder || is_campaign || is_family;
}

// Dates are kept, or make would rerun autoconf. But compiled files become older than any source, so
// that make builds them again. Leaving them out would lose prebuilt libraries and test data.
void copy_source_file(const fs::directory_entry& file, const fs::path& copy) {
  const auto long_ago = std::chrono::file_clock::from_sys(std::chrono::sys_seconds(
      std::chrono::seconds(1)));  // not 0, which ninja takes for a missing file
  fs::copy_file(file, copy);
  fs::last_write_time(copy, is_compiled(copy) ? long_ago : file.last_write_time());
}

}  // namespace

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

SourceTree::SourceTree(fs::path root, const fs::path& bin) : root_(std::move(root)) {
  // Recursing by hand lets an error name the folder that could not be read.
  std::vector<fs::path> pending = {root_};
  while (!pending.empty()) {
    const fs::directory_iterator folder(pending.back());
    pending.pop_back();
    for (const fs::directory_entry& entry : folder) {
      if (is_left_out(entry, bin)) continue;
      entries_.push_back(entry);
      if (entry.is_symlink()) continue;
      if (entry.is_directory()) {
        pending.push_back(entry);
      } else {
        bytes_ += entry.file_size();
      }
    }
  }
}

void SourceTree::copy_to(const fs::path& copy, const std::function<void()>& checkpoint) const {
  if (const uintmax_t room = fs::space(copy).available; room < bytes_) {
    throw Error(
        "a copy of {} takes {} MB, and {} has {} MB free. Name a smaller folder with --src.",
        root_.string(), bytes_ >> 20, copy.string(), room >> 20);
  }
  for (const fs::directory_entry& entry : entries_) {
    checkpoint();
    const fs::file_status status = entry.symlink_status();
    if (fs::is_symlink(status)) {
      copy_link(entry, copy);
    } else if (fs::is_directory(status)) {
      fs::create_directory(translate(entry, copy));
    } else if (fs::exists(status)) {  // an editor's swap file may have gone since the listing
      copy_source_file(entry, translate(entry, copy));
    }
  }
}

// A link within the tree must lead into the copy, and one out of it must still arrive.
void SourceTree::copy_link(const fs::path& link, const fs::path& copy) const {
  const fs::path text = fs::read_symlink(link);
  const fs::path from_root =
      (link.parent_path().lexically_relative(root_) / text).lexically_normal();
  const bool stays_inside = text.is_relative() && *from_root.begin() != "..";
  std::error_code loop;
  const fs::path target = fs::weakly_canonical(link.parent_path() / text, loop);
  fs::create_symlink(stays_inside || loop ? text : translate(target, copy), translate(link, copy));
}

fs::path SourceTree::translate(const fs::path& path, const fs::path& copy) const {
  if (!is_within(path, root_)) return path;
  return path == root_ ? copy : copy / path.lexically_relative(root_);
}

}  // namespace adarare::build
