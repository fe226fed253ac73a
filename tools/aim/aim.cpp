#include "tools/aim/aim.h"

#include <algorithm>
#include <set>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/scratch_folder.h"
#include "tools/aim/outcome.h"

namespace adarare::aim {
namespace {

void say_of_diff(const std::string& text) { fmt::print(stderr, "adarare: --diff: {}\n", text); }

// Leaves out documents, and C and C++ in which only comments have changed.
std::vector<Subject> find_subjects(std::vector<ChangedFile> files, Sources& sources) {
  std::vector<Subject> subjects;
  for (ChangedFile& file : files) {
    const FileKind kind = kind_of(file.path);
    if (kind == FileKind::kDocument) continue;
    Subject subject = {.file = std::move(file)};
    if (!subject.file.is_deleted) {
      const Source* source = sources.read(subject.file.path);
      subject.is_stale = source != nullptr && !is_applied(subject.file, *source);
      if (subject.is_stale) {
        say_of_diff(
            fmt::format("{} is not as the patch leaves it, so the aim may be off. Apply the "
                        "patch, and build again.",
                        printable(sources.locate(subject.file.path).native())));
      }
      if (!subject.is_stale && kind != FileKind::kOther) subject.source = source;
      subject.lines = changed_lines(subject.file, subject.source);
      if (kind != FileKind::kOther && subject.lines.empty() && !subject.file.edits.empty() &&
          !subject.is_stale)
        continue;
    }
    subjects.push_back(std::move(subject));
  }
  return subjects;
}

std::string name_of(const harness::Request& harness) {
  return printable(harness.name.empty() ? harness.target.front() : harness.name);
}

// It is only a warning, since a checkout or a cache may have changed the times.
void warn_if_outdated(const Aimed& aimed, const std::vector<Subject>& subjects, Sources& sources) {
  std::error_code absent;
  const auto built =
      last_write_time(find_program(aimed.harness.target.front()).value_or(""), absent);
  for (const Subject& subject : subjects) {
    if (subject.source == nullptr ||
        last_write_time(sources.locate(subject.file.path), absent) <= built) {
      continue;
    }
    say_of_diff(fmt::format("{} is older than {}. Unless it has the change, build it again.",
                            name_of(aimed.harness), printable(subject.file.path.native())));
    return;
  }
}

std::vector<Aimed> choose(const std::vector<harness::Request>& harnesses,
                          const std::vector<Subject>& subjects, Sources& sources) {
  std::vector<Aimed> chosen;
  for (const harness::Request& harness : harnesses) {
    Aimed aimed = {harness, find_impact(harness.target, subjects, sources)};
    const Impact& impact = aimed.impact;
    if (!impact.code.empty()) {
      say_of_diff(
          fmt::format("{} has {}", name_of(harness), counted(impact.code.size(), "changed line")));
    } else if (impact.is_affected()) {
      say_of_diff(fmt::format("{} may be affected{}: {}", name_of(harness),
                              impact.aims.empty() ? ", and is fuzzed with no aim" : "",
                              impact.doubt));
    } else {
      say_of_diff(fmt::format("skipping {}, which cannot reach the change", name_of(harness)));
    }
    if (!impact.is_affected()) continue;
    warn_if_outdated(aimed, subjects, sources);
    chosen.push_back(std::move(aimed));
  }
  return chosen;
}

std::vector<schedule::AimedLines> all_aims(const std::vector<Aimed>& chosen) {
  std::set<std::pair<std::string_view, uint32_t>> lines;
  for (const Aimed& aimed : chosen) {
    for (const schedule::AimedLines& each : aimed.impact.aims) lines.emplace(each.path, each.first);
  }
  std::vector<schedule::AimedLines> aims;
  aims.reserve(lines.size());
  for (const auto& [path, line] : lines) aims.push_back({std::string(path), line, line});
  return aims;
}

}  // namespace

int fuzz_change(const std::string& revision_or_patch, const std::filesystem::path& out,
                const std::vector<harness::Request>& harnesses, const Fuzz& fuzz) {
  Change change = read_change(revision_or_patch, say_of_diff);
  const bool is_empty = change.files.empty();
  Sources sources(change.root);
  std::vector<Subject> subjects = find_subjects(std::move(change.files), sources);
  if (subjects.empty()) {
    say_of_diff(fmt::format("{} changed, so nothing is fuzzed",
                            is_empty ? "no file has" : "only documents and comments have"));
    return 0;
  }
  const std::vector<Aimed> chosen = choose(harnesses, subjects, sources);
  if (chosen.empty()) {
    say_of_diff("no harness can reach the change, so nothing is fuzzed");
  } else {
    const ScratchFolder scratch;
    const std::filesystem::path list = absolute(scratch.path() / "aim");
    const std::vector<schedule::AimedLines> aims = all_aims(chosen);
    schedule::write_aimed_lines(list, aims);
    set_variable(schedule::kAimSetting, aims.empty() ? "" : list);
    std::vector<harness::Request> requests;
    requests.reserve(chosen.size());
    for (const Aimed& aimed : chosen) requests.push_back(aimed.harness);
    const int status = fuzz(requests);
    set_variable(schedule::kAimSetting, "");
    if (status != 0) return status;
  }
  say_of_diff(describe_outcome(subjects, chosen, out, say_of_diff));
  return 0;
}

}  // namespace adarare::aim
