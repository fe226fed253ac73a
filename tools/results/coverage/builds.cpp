#include "tools/results/coverage/builds.h"

#include <algorithm>
#include <map>

#include "libadarare/support/dates.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/hash.h"
#include "tools/build/layout.h"
#include "tools/results/triage/subject.h"

namespace adarare::coverage {
namespace fs = std::filesystem;
namespace {

constexpr const char* kBuildCure = "Run `adarare build --families coverage` with your script";

// The program may itself be of any family, as bin/asan/T is.
fs::path coverage_build_of(const fs::path& program) {
  const fs::path absolute = fs::absolute(program).lexically_normal();
  fs::path usual = binary::family_binary(absolute, family_name(build::Family::kCoverage));
  if (is_plain_file(usual)) return usual;
  for (fs::path family = absolute.parent_path(); family.has_relative_path();
       family = family.parent_path()) {
    const fs::path bin = family.parent_path();
    if (build::find_family(family.filename().native()) && fs::exists(bin / build::kStateFolder)) {
      return family_folder(bin, build::Family::kCoverage) / absolute.lexically_relative(family);
    }
  }
  return usual;
}

class BuildFinder {
 public:
  BuildFinder(const Options& options, std::vector<std::string>& warnings)
      : options_(options), warnings_(warnings) {}

  // Or else `lack` says why there is none. Instances may have fuzzed different builds of a target.
  std::optional<Build> find(const campaign::Campaign& part, std::string& lack) {
    lack = fmt::format("{} does not name its target. Give it after --.",
                       printable(part.folder.native()));
    for (campaign::RecordedRun& run : recorded_runs(part)) {
      if (!options_.target.empty()) take_named_target(run);
      if (!run.target) continue;
      const auto fuzzed = run.conditions.program ? run.conditions.program : run.target->location;
      if (!fuzzed) {
        lack =
            fmt::format("{} is no longer there. Build it again{}.", printable(run.target->program),
                        part.name.empty() ? ", or name it after --" : "");
        continue;
      }
      const fs::path program = coverage_build_of(*fuzzed);
      if (is_plain_file(program)) return set_up(part, run, *fuzzed, program);
      lack = fmt::format("{} has no coverage build at {}. {}.", printable(fuzzed->native()),
                         printable(program.native()), kBuildCure);
    }
    return std::nullopt;
  }

 private:
  struct Known {
    std::shared_ptr<const build::CoverageRecord> record;
    std::vector<std::string> changed;
  };

  // A program that is named alone keeps the campaign's arguments.
  void take_named_target(campaign::RecordedRun& run) const {
    const Command& words = options_.target;
    if (!run.target || words.size() > 1) run.target = {words[0], {words.begin() + 1, words.end()}};
    run.target->program = words[0];
    run.conditions.program = run.target->location = find_program(words[0]);
  }

  Build set_up(const campaign::Campaign& part, const campaign::RecordedRun& run,
               const fs::path& fuzzed, const fs::path& program) {
    const Known& known = known_of(program);
    // One run of `adarare build` makes the coverage family last. A copy may reorder their dates.
    constexpr int64_t kCopyingMs = 10'000;
    const int64_t lag_ms = modified_ms(fuzzed).value_or(0) - modified_ms(program).value_or(0);
    if (lag_ms > 0 && !known.changed.empty()) {
      throw Error("the coverage build is stale: {} has changed, and {} has been built since. {}.",
                  printable(known.changed[0]), printable(fuzzed.native()), kBuildCure);
    }
    if (lag_ms > kCopyingMs) {
      warnings_.push_back(
          fmt::format("{} is newer than its coverage build, which may be stale. {}.",
                      printable(fuzzed.native()), kBuildCure));
    }

    // Counting slows a run, and a hang that is not one would lose that input's coverage.
    constexpr int64_t kLeastTimeoutMs = 5000;
    const exec::Limits limits = {.timeout_ms = options_.timeout_ms.value_or(
                                     std::max(kLeastTimeoutMs, 2 * run.conditions.hang_ms)),
                                 .memory_mb = run.conditions.memory_mb.value_or(0)};
    Command command = run.target->arguments;
    command.insert(command.begin(), program);
    exec::Target target = triage::target_under(command, run.conditions, limits);
    triage::refuse_to_share_input_file(part, target);
    // llvm-cov derives counts by subtraction, which goes wrong in a function that is entered once
    // and left by every child. The driver's main() has no counts.
    if (!target.runtime.has_driver) target.runtime.is_deferred = false;
    return {&part, printable(part.name.empty() ? fuzzed.filename().native() : part.name),
            std::move(target), known.record, saved_corpus(part)};
  }

  const Known& known_of(const fs::path& program) {
    std::optional<build::CoverageRecord> record = build::find_coverage_record(program);
    if (!record) {
      throw Error("{} is not the program that `adarare build` left there. {}.",
                  printable(program.native()), kBuildCure);
    }
    Known& known = known_[record->folder];
    if (known.record) return known;
    std::vector<std::string> gone;
    for (const auto& [name, source] : record->sources) {
      if (!is_plain_file(source.path)) {
        gone.push_back(source.label);
      } else if (hash_file(source.path) != source.hash) {
        known.changed.push_back(source.label);
      }
    }
    if (const size_t count = gone.size() + known.changed.size(); count > 0) {
      warnings_.push_back(fmt::format(
          "the coverage build is stale: {}{} changed since, so the figures are of the source as it "
          "was. {}.",
          printable(known.changed.empty() ? gone[0] : known.changed[0]),
          count > 1 ? fmt::format(" and {} more have", count - 1) : " has", kBuildCure));
    }
    known.record = std::make_shared<build::CoverageRecord>(std::move(*record));
    return known;
  }

  const Options& options_;
  std::vector<std::string>& warnings_;
  std::map<fs::path, Known> known_;
};

}  // namespace

std::vector<Build> find_builds(const campaign::Campaign& campaign, const Options& options,
                               std::vector<std::string>& warnings) {
  if (campaign.kind == campaign::Kind::kProject && !options.target.empty()) {
    throw Error("a project has a target for each harness. Leave out --, or name one's folder.");
  }
  BuildFinder finder(options, warnings);
  std::vector<Build> builds;
  std::string lack = "the project has started no harness yet. Let it run first.";
  for (const campaign::Campaign& part : parts_of(campaign)) {
    if (std::optional<Build> build = finder.find(part, lack)) {
      builds.push_back(std::move(*build));
    } else {
      warnings.push_back(fmt::format("{} is left out: {}", printable(part.name), lack));
    }
  }
  if (builds.empty()) throw Error("{}", lack);
  return builds;
}

}  // namespace adarare::coverage
