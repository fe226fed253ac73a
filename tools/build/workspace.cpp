#include "tools/build/workspace.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/scratch_folder.h"
#include "libadarare/support/text.h"
#include "tools/build/file_kind.h"

namespace adarare::build {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kTemporaryPrefix = "adarare-build-";
constexpr size_t kLongestScript = 16 << 20;

fs::path make_temporary_folder() {
  const fs::path preferred = fs::canonical(temporary_folder());
  std::string name = (needs_no_quotes(preferred) ? preferred : "/tmp") / kTemporaryPrefix;
  name += "XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw Error("cannot create {}: {}. Set TMPDIR to another folder.", name, std::strerror(errno));
  }
  return name;
}

// Also removes folders that the script made read-only. Follows no link.
void remove_tree(const fs::path& path) {
  std::error_code failure;
  if (fs::is_directory(fs::symlink_status(path, failure))) {
    fs::permissions(path, fs::perms::owner_all, fs::perm_options::add, failure);
    for (fs::directory_iterator entry(path, failure); entry != fs::directory_iterator();
         entry.increment(failure)) {
      remove_tree(entry->path());
    }
  }
  fs::remove(path, failure);
}

void remove_workspace(const fs::path& folder) {
  std::error_code no_link;
  const fs::path target = fs::read_symlink(folder, no_link);
  if (target.filename().native().starts_with(kTemporaryPrefix)) remove_tree(target);
  remove_tree(folder);
}

}  // namespace

Workspace::Workspace(const SourceTree& sources, fs::path folder)
    : sources_(sources), folder_(std::move(folder)), root_(folder_) {
  remove_workspace(folder_);
  if (fs::exists(folder_)) throw Error("cannot remove {}. Delete it by hand.", folder_.string());
  if (!needs_no_quotes(folder_)) {
    root_ = make_temporary_folder();
    fs::create_directory_symlink(root_, folder_);
  }
  for (const fs::path& part : {src(), out(), root_ / "work", root_ / "stand-ins"})
    fs::create_directories(part);
}

Workspace::~Workspace() {
  if (!kept_) remove_workspace(folder_);
}

exec::Launch Workspace::launch(const std::vector<std::string>& command, const Toolchain& toolchain,
                               Family family) const {
  const fs::path here = fs::current_path();
  const fs::path folder =
      is_within(here, sources_.root()) ? sources_.translate(here, src()) : src();

  std::vector<std::string> words;
  for (const std::string& word : command) {
    const bool is_file_here = words.empty() && !find_program(word);
    words.push_back(translate_word(is_file_here ? (here / word).string() : word));
    const bool is_program = words.size() == 1 && words[0].find('/') != std::string::npos;
    if (!is_program && !word.ends_with(".sh")) continue;

    const fs::path file = folder / words.back();
    if (!fs::is_regular_file(file) || is_compiled(file)) continue;
    const fs::path script = tidy_script(file);
    if (script != file) words.back() = script;
    // OSS-Fuzz runs build.sh like this, so many have no #! line or are not executable.
    if (is_program && (kind_of(script) != FileKind::kScript || access(script.c_str(), X_OK) != 0)) {
      words.insert(words.begin(), {"bash", "-eu"});
    }
  }
  words.insert(words.begin(), {"sh", "-c", R"(cd "$0" && exec "$@")", folder});

  // Debug information must name the user's files, since the copy does not last.
  const std::string remap =
      needs_no_quotes(sources_.root())
          ? fmt::format("-ffile-prefix-map={}={}", src().string(), sources_.root().string())
          : "";
  Variables variables = toolchain.variables(family, remap, root_ / "stand-ins");
  for (const char* name : kAlwaysSet) {
    if (variables[name].empty()) words.insert(words.begin(), {"env", std::string(name) + "="});
  }
  variables["SRC"] = src();
  variables["WORK"] = root_ / "work";
  variables["OUT"] = out();
  // Or git would climb out of the copy, and `git reset` would reach the user's repository.
  variables["GIT_CEILING_DIRECTORIES"] = root_;
  // A git hook, for one, runs with these naming that repository.
  for (const char* name : {"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}) {
    variables[name] = "";
  }
  return {.command = words, .environment = variables};
}

// A word that names a file must name its copy, or else the same file from the script's folder.
std::string Workspace::translate_word(const std::string& word) const {
  const fs::path path = fs::path(word).lexically_normal();
  std::error_code not_a_path;
  if (!fs::exists(word, not_a_path)) return word;
  if (path.is_relative() && *path.begin() != "..") {
    const bool may_be_a_name = word.find('/') == std::string::npos && fs::is_directory(word);
    if (may_be_a_name || is_within(fs::current_path(), sources_.root())) return word;
  }
  // A link keeps its own name, which the script may depend on.
  const fs::path absolute = fs::absolute(word);
  return sources_.translate(fs::is_directory(absolute)
                                ? fs::canonical(absolute)
                                : fs::canonical(absolute.parent_path()) / absolute.filename(),
                            src());
}

// A shell cannot read CRLF line ends or a byte-order mark. The user's own file is never rewritten.
fs::path Workspace::tidy_script(const fs::path& script) const {
  if (fs::file_size(script) > kLongestScript) return script;
  const std::string saved = read_file(script, kLongestScript);
  const std::string text = decode_text(saved);
  const size_t first_end = text.find_first_of("\r\n");
  if (text == saved && (first_end == std::string::npos || text[first_end] == '\n')) return script;

  std::string tidy;
  for (const std::string_view line : split_lines(text)) tidy.append(line).push_back('\n');
  const bool is_copy = is_within(fs::canonical(script.parent_path()), src());
  fs::path result = is_copy ? script : root_ / script.filename();
  const fs::perms mode = fs::status(script).permissions();
  replace_file(result, tidy);
  fs::permissions(result, mode);
  return result;
}

}  // namespace adarare::build
