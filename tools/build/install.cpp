#include "tools/build/install.h"

#include <unistd.h>

#include <limits>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "tools/build/file_kind.h"
#include "tools/build/layout.h"
#include "tools/build/source_tree.h"

namespace adarare::build {
namespace fs = std::filesystem;
namespace {

bool is_program(const fs::path& file) {
  return !is_shared_library_name(file) && fs::is_regular_file(file) &&
         access(file.c_str(), X_OK) == 0 && kind_of(file) == FileKind::kElf;
}

struct Installer {
  const fs::path& out;
  Family family;
  const Toolchain& toolchain;

  // A program with a main() of its own links, but is no libFuzzer target.
  bool leaves_out(const fs::path& file) const {
    return family == Family::kLibfuzzer && is_program(file) &&
           !file_contains(file, runtime_mark(family));
  }

  // Makes `staged` the same as `entry`. A link out of $OUT would dangle once the workspace has
  // gone, so it gives way to what it names.
  void stage(const fs::directory_entry& entry, const fs::path& staged) const {
    if (entry.is_symlink()) {
      const fs::path target = fs::weakly_canonical(entry);
      if (!fs::exists(target)) return fs::copy_symlink(entry, staged);
      if (is_within(target, out)) {
        return fs::create_symlink(target.lexically_relative(entry.path().parent_path()), staged);
      }
    }
    if (is_program(entry) && file_contains(entry, flags_mark(family))) {
      return toolchain.copy_without_flags(entry, staged);
    }
    fs::copy_file(entry, staged);
  }

  void install_folder(const fs::path& folder, const fs::path& destination) const {
    fs::create_directories(destination);
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      if (leaves_out(entry)) continue;
      const fs::path place = destination / entry.path().filename();
      if (entry.is_directory() && !(entry.is_symlink() && is_within(fs::canonical(entry), out))) {
        install_folder(fs::canonical(entry), place);
      } else if (entry.is_regular_file() || entry.is_symlink()) {
        const fs::path staged = destination / ".adarare-staged";
        fs::remove(staged);
        stage(entry, staged);
        fs::rename(staged, place);
      }
    }
  }
};

}  // namespace

Targets find_targets(const fs::path& out, Family family) {
  Targets targets;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(out)) {
    if (!is_program(entry)) continue;
    const std::string bytes = read_file(entry, std::numeric_limits<int32_t>::max());
    for (const Family other : kFamilies) {
      if (other == family || bytes.find(flags_mark(other)) == std::string::npos) continue;
      throw Error(
          "the {} build of {} holds objects of the {} family, so the script builds outside "
          "its copy of the sources. Name that folder with --src, and reach it through $SRC.",
          family_name(family), entry.path().filename().string(), family_name(other));
    }
    if (bytes.find(runtime_mark(family)) != std::string::npos) {
      targets.insert(entry.path().lexically_relative(out));
    }
  }
  return targets;
}

void install(const fs::path& out, const fs::path& bin, Family family, const Toolchain& toolchain) {
  for (const fs::directory_entry& entry : fs::directory_iterator(out)) {
    const fs::path name = entry.path().filename();
    // An optional family yields to the script's own use of its name.
    const std::optional<Family> namesake = find_family(name.native());
    if (!namesake || namesake == Family::kContext) continue;
    if (family == (is_optional(*namesake) ? *namesake : Family::kContext)) {
      throw Error("$OUT/{0} would take the place of the {0} family's folder. Rename it.",
                  name.string());
    }
  }
  Installer{out, family, toolchain}.install_folder(out, family_folder(bin, family));
}

}  // namespace adarare::build
