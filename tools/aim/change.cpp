#include "tools/aim/change.h"

#include <optional>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/scratch_folder.h"
#include "libadarare/support/text.h"

namespace adarare::aim {
namespace {

constexpr size_t kLargestPatch = 64 << 20;

class Git {
 public:
  // What it prints, or nothing if it fails.
  std::optional<std::string> run(const Command& arguments) const {
    Command command = {"/bin/sh", "-c", R"(exec git "$@" >"$0/output" 2>"$0/errors")",
                       scratch_.path()};
    command.insert(command.end(), arguments.begin(), arguments.end());
    if (run_and_wait(command) != 0) return std::nullopt;
    if (file_size(scratch_.path() / "output") > kLargestPatch) {
      throw Error(
          "the change is larger than {} MiB. Give --diff a later revision, or leave it out.",
          kLargestPatch >> 20);
    }
    return read_file(scratch_.path() / "output", kLargestPatch);
  }

  std::optional<std::string> line(const Command& arguments) const {
    std::optional<std::string> text = run(arguments);
    if (text && text->ends_with('\n')) text->pop_back();
    return text;
  }

  // The first line of what the last run complained of.
  std::string complaint() const {
    const std::string text = read_file(scratch_.path() / "errors", kLargestPatch);
    return printable(text.substr(0, text.find('\n')));
  }

  // An empty name is HEAD, as in a range.
  std::string commit(const std::string& name) const {
    const std::string revision = (name.empty() ? "HEAD" : name) + "^{commit}";
    if (const auto id = line({"rev-parse", "--verify", "--quiet", "--end-of-options", revision})) {
      return *id;
    }
    throw Error("--diff: {} is neither a file nor a revision that git knows here. {}",
                shell_word(name), cure("Check its spelling, or `git fetch` it."));
  }

  std::string cure(const char* usual) const {
    if (line({"rev-parse", "--is-shallow-repository"}) != "true") return usual;
    return "This clone is shallow: run `git fetch --unshallow`, or check out with fetch-depth: 0 "
           "(GitHub) or GIT_DEPTH: 0 (GitLab).";
  }

 private:
  ScratchFolder scratch_;
};

// The targets were built from the working tree, so a range gives only the start.
std::string find_base(const Git& git, const std::string& range, const harness::Say& say) {
  const size_t dots = range.find("..");
  if (dots == std::string::npos) return git.commit(range);
  const bool starts_at_fork = range.compare(dots, 3, "...") == 0;
  const std::string end_name = range.substr(dots + (starts_at_fork ? 3 : 2));
  std::string start = git.commit(range.substr(0, dots));
  const std::string end = git.commit(end_name);
  if (end != git.commit("HEAD")) {
    if (!git.run({"merge-base", "--is-ancestor", end, "HEAD"})) {
      throw Error("--diff: {} is not checked out. Check it out, and build the targets from it.",
                  shell_word(end_name));
    }
    say(fmt::format("the working tree is later than {}, so what came since counts as changed too",
                    shell_word(end_name)));
  }
  if (!starts_at_fork) return start;
  if (const auto fork = git.line({"merge-base", start, end})) return *fork;
  throw Error("--diff: the two ends of {} have no commit in common. {}", shell_word(range),
              git.cure("Give one revision instead."));
}

}  // namespace

Change read_change(const std::string& revision_or_patch, const harness::Say& say) {
  std::error_code absent;
  if (std::filesystem::exists(revision_or_patch, absent) &&
      !std::filesystem::is_directory(revision_or_patch, absent)) {
    Change change = {std::filesystem::current_path(),
                     parse_patch(read_file(revision_or_patch, kLargestPatch), revision_or_patch)};
    // A command that failed to write it must not look like a change that needs no fuzzing.
    if (!change.files.empty()) return change;
    throw Error("{} changes the contents of no file. Check the command that made it.",
                printable(revision_or_patch));
  }
  if (trim(revision_or_patch).empty()) {
    throw Error("--diff was given an empty word. Give it a revision, or a patch's file.");
  }
  if (!find_program("git")) {
    throw Error("--diff: there is no file {}, and no git to ask for a revision. Install git.",
                shell_word(revision_or_patch));
  }
  const Git git;
  const std::optional<std::string> root = git.line({"rev-parse", "--show-toplevel"});
  if (!root) {
    throw Error(
        "--diff: there is no file {}, and git says \"{}\". Run this in the source's "
        "working tree, or give a patch.",
        shell_word(revision_or_patch), git.complaint());
  }
  // Unlike `git diff`, this reads few of the user's settings, and the options override those.
  const std::optional<std::string> patch = git.run(
      {"-C", *root, "-c", "core.attributesFile=/dev/null", "-c", "core.bigFileThreshold=512m",
       "diff-index", "--patch", "--unified=0", "--find-renames", "-l1000", "--no-ext-diff",
       "--no-textconv", "--diff-algorithm=myers", "--indent-heuristic",
       "--ignore-submodules=untracked", find_base(git, revision_or_patch, say), "--"});
  if (!patch) throw Error("--diff: git failed with \"{}\".", git.complaint());
  return {*root, parse_patch(*patch, "git's diff")};
}

}  // namespace adarare::aim
