#include "tools/build/source_tree.h"

#include <algorithm>
#include <chrono>
#include <fstream>

#include "libadarare/support/error.h"
#include "libadarare/support/lines.h"
#include "libadarare/support/text.h"
#include "tools/build/file_kind.h"
#include "tools/build/layout.h"

namespace adarare::build {
namespace fs = std::filesystem;
namespace {

// Whether `text`, read from the folder of `file`, names the same place in any copy of the tree.
bool stays_inside(const fs::path& file, const fs::path& text, const fs::path& root) {
  const fs::path from_root =
      (file.parent_path().lexically_relative(root) / text).lexically_normal();
  return text.is_relative() && *from_root.begin() != "..";
}

// Whether git, run in the copy, would get through this entry to a repository of the user's. The
// .git of a linked worktree or a submodule is a file that names one.
bool leads_git_outside(const fs::directory_entry& entry, const fs::path& root) {
  const fs::path& path = entry.path();
  const auto is_outside = [&](const fs::path& place) {
    std::error_code loop;
    return !is_within(fs::weakly_canonical(place, loop), root);
  };
  if (entry.is_symlink()) {
    const fs::path inner = path.lexically_relative(root);
    if (std::find(inner.begin(), inner.end(), ".git") == inner.end()) return false;
    if (is_outside(path)) return true;
  }
  if (path.filename() != ".git" || !entry.is_regular_file()) return false;

  constexpr std::string_view kKey = "gitdir:";
  std::string line;
  std::ifstream file(path);
  read_line(file, line);
  if (!line.starts_with(kKey)) return false;
  const fs::path text = trim(std::string_view(line).substr(kKey.size()));
  return !stays_inside(path, text, root) || is_outside(path.parent_path() / text);
}

bool is_left_out(const fs::directory_entry& entry, const fs::path& bin) {
  const fs::path& path = entry.path();
  const fs::path name = path.filename();
  // These remember the compiler of an earlier build, and would override ours.
  if (name == "CMakeCache.txt" || name == "CMakeFiles" || name == "config.cache") return true;
  std::error_code unreadable;
  if (entry.is_directory(unreadable) &&
      fs::exists(path / "meson-private/coredata.dat", unreadable)) {
    return true;
  }
  if (entry.is_symlink()) return false;
  if (!entry.is_directory()) return !entry.is_regular_file();

  const bool is_campaign = fs::exists(path / ".carol_decisions.csv", unreadable) ||
                           fs::exists(path / "fuzzer_stats", unreadable);
  const bool is_family = path.parent_path() == bin && find_family(name.native());
  const bool is_only_output = fs::exists(path / kStateFolder / kMadeMark, unreadable);
  return name == kStateFolder || is_campaign || is_family || is_only_output;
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
      if (is_left_out(entry, bin) || leads_git_outside(entry, root_)) continue;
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
  std::error_code loop;
  const fs::path target = fs::weakly_canonical(link.parent_path() / text, loop);
  fs::create_symlink(stays_inside(link, text, root_) || loop ? text : translate(target, copy),
                     translate(link, copy));
}

fs::path SourceTree::translate(const fs::path& path, const fs::path& copy) const {
  if (!is_within(path, root_)) return path;
  return path == root_ ? copy : copy / path.lexically_relative(root_);
}

}  // namespace adarare::build
