#include "tools/build/build.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/text.h"
#include "tools/build/blind_spots.h"
#include "tools/build/coverage_record.h"
#include "tools/build/install.h"
#include "tools/build/layout.h"
#include "tools/build/progress.h"
#include "tools/build/system_prefix.h"
#include "tools/build/workspace.h"

namespace adarare::build {
namespace fs = std::filesystem;
namespace {

constexpr size_t kLogLinesShown = 15;

volatile std::sig_atomic_t stop_signal = 0;

// Unwinding kills the script and removes its workspace.
struct Interrupted : std::exception {};

void catch_stop_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const auto before = std::signal(signal, [](int caught) { stop_signal = caught; });
    if (before == SIG_IGN) std::signal(signal, SIG_IGN);  // as under nohup
  }
}

// An msan build that is there already is kept up to date, or it would report bugs that are fixed.
std::vector<Family> choose_families(const Job& job, const Toolchain& toolchain) {
  const std::vector<std::string>& names = job.families;
  const bool has_msan = fs::exists(family_folder(job.bin, Family::kMsan));
  std::set<Family> chosen;
  std::vector<std::string_view> known;
  for (const Family family : kFamilies) {
    known.push_back(family_name(family));
    const bool is_default = family != Family::kMsan || has_msan;
    if (names.empty() && is_default && toolchain.can_build(family)) chosen.insert(family);
  }
  for (const std::string& name : names) {
    const auto family = find_family(to_lower(trim(name)));
    if (!family)
      throw Error("there is no family '{}'. Choose from {}.", name, fmt::join(known, ", "));
    if (!toolchain.can_build(*family))
      throw Error("the {} family needs hfuzz-clang on PATH.", name);
    chosen.insert(*family);
  }
  return {chosen.begin(), chosen.end()};
}

void check_job(const Job& job) {
  if (!fs::is_directory(job.source)) {
    throw Error("the source folder {} does not exist. Name it with --src.", job.source.string());
  }
  if (!find_program(job.command.at(0)) && !fs::is_regular_file(job.command[0])) {
    throw Error("cannot find the build script {}.", job.command[0]);
  }
  if (job.bin.empty() || (fs::exists(job.bin) && !fs::is_directory(job.bin))) {
    throw Error("'{}' is not a folder. Give -o another name.", job.bin.string());
  }
  if (fs::exists(job.bin) && is_within(fs::canonical(job.source), fs::canonical(job.bin))) {
    throw Error("the output folder {} holds the sources. Give -o a folder of its own, such as bin.",
                job.bin.string());
  }
}

FileDescriptor lock_output(const fs::path& bin) {
  const bool is_new = !fs::exists(bin);
  fs::create_directories(bin / kStateFolder);
  if (is_new) create_file(bin / kStateFolder / kMadeMark);
  FileDescriptor folder = open_file(bin / kStateFolder, O_RDONLY | O_DIRECTORY);
  if (flock(folder.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw Error("another build is writing to {}. Wait for it, or give -o another folder.",
                bin.string());
  }
  return folder;
}

class Builder {
 public:
  Builder(const Job& job, const Toolchain& toolchain)
      : job_(job),
        toolchain_(toolchain),
        bin_(fs::canonical(job.bin)),
        sources_(fs::canonical(job.source), bin_) {}

  // Says what went wrong, and returns false, if the family failed and that fails the build.
  bool build(Family family, const std::string& label) {
    const std::string name(family_name(family));
    const fs::path log = job_.bin / kStateFolder / (name + ".log");
    replace_file(log, "");
    Progress progress(label, log);
    Workspace workspace(sources_, bin_ / kStateFolder / name);
    const int status = run_script(workspace, family, log, progress);
    const bool may_fail = is_optional(family) && job_.families.empty();

    Outcome outcome;
    try {
      outcome = harvest(workspace, family, status, log);
    } catch (const Error& refusal) {
      if (!may_fail) throw;
      outcome.failure = refusal.what();
    }
    const bool failed = !outcome.failure.empty();
    progress.finish(!failed ? outcome.summary : may_fail ? "left out" : "failed");
    if (const auto changed = prefix_.take_changes(); !changed.empty()) {
      outcome.warnings.push_back(fmt::format(
          "the {} build seems to have installed {}. Remove those, or other builds may use them.",
          name, fmt::join(changed, ", ")));
    }
    for (const std::string& line : outcome.warnings)
      fmt::print(stderr, "adarare: warning: {}\n", line);
    if (!failed) return true;

    workspace.keep();
    fmt::print(stderr, "adarare: the {} family failed: {}\n{}Log: {}\nFiles: {}\n", name,
               outcome.failure, log_tail(log, kLogLinesShown), log.string(),
               (job_.bin / kStateFolder / name).string());
    if (may_fail && family == Family::kCoverage) {
      fmt::print(stderr, "adarare: fuzzing works without it, but `adarare coverage` needs it.\n");
    } else if (may_fail) {
      fmt::print(stderr, "adarare: fuzzing works without it, but gets no new {} checks.\n", name);
    }
    return may_fail;
  }

  bool built_any() const { return built_any_; }

 private:
  struct Outcome {
    std::string summary;
    std::string failure;  // a sentence, or empty
    std::vector<std::string> warnings;
  };

  // Installs what a script left in $OUT, if its wait status is that of success.
  Outcome harvest(const Workspace& workspace, Family family, int status, const fs::path& log) {
    const fs::path out = workspace.out();
    if (status != 0)
      return {.failure = fmt::format("the script {}.", exec::describe_status(status))};
    Targets targets = find_targets(out, family);
    if (targets.empty() && family == Family::kLibfuzzer && built_any_) {
      return {.summary = "left out: no target is linked with $LIB_FUZZING_ENGINE"};
    }
    if (targets.empty()) {
      return {.failure =
                  "the script left no instrumented program in $OUT. It must compile with $CC or "
                  "$CXX, in $SRC or $WORK, and put its targets in $OUT."};
    }

    Outcome outcome;
    if (family == Family::kMsan)
      outcome.warnings = drop_misleading_msan_targets(out, targets, toolchain_);
    for (const std::string& warning : wrappers_warnings(log, targets)) {
      if (repeated_.insert(warning).second) outcome.warnings.push_back(warning);
    }
    if (targets.empty()) {
      outcome.failure = "MSan cannot check any of the targets.";
      return outcome;
    }
    install(out, bin_, family, toolchain_);
    if (family == Family::kCoverage) {
      keep_coverage_record({sources_.root(), workspace.root(), family_folder(bin_, family)},
                           targets, toolchain_.llvm_programs());
    }
    built_any_ = true;
    outcome.summary = describe(targets, family_folder(job_.bin, family));
    return outcome;
  }

  static std::string describe(const Targets& targets, const fs::path& folder) {
    std::string first = folder / *targets.begin();
    return targets.size() == 1 ? first : fmt::format("{} and {} more", first, targets.size() - 1);
  }

  // Returns its wait status.
  int run_script(const Workspace& workspace, Family family, const fs::path& log,
                 Progress& progress) const {
    const auto checkpoint = [&] {
      if (stop_signal != 0) throw Interrupted();
      progress.tick();
    };
    sources_.copy_to(workspace.src(), checkpoint);
    exec::Launch launch = workspace.launch(job_.command, toolchain_, family);
    launch.log = log;
    exec::ProcessTree script(launch);
    while (true) {
      if (const auto status = script.status()) return *status;
      checkpoint();
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  }

  const Job& job_;
  const Toolchain& toolchain_;
  fs::path bin_;
  SourceTree sources_;
  SystemPrefix prefix_;
  std::set<std::string> repeated_;  // the wrapper's warnings, each of which is shown once
  bool built_any_ = false;
};

int build_all(const Job& job) {
  check_job(job);
  const Toolchain toolchain;
  const std::vector<Family> families = choose_families(job, toolchain);
  const FileDescriptor lock = lock_output(job.bin);
  Builder builder(job, toolchain);
  catch_stop_signals();
  if (SystemPrefix::is_at_risk_from(job.command)) {
    fmt::print(stderr,
               "adarare: warning: the script seems to install without a prefix, which would put "
               "instrumented files in this machine's /usr/local. Unless this is a throwaway "
               "container, press Ctrl-C and give it a prefix under $WORK.\n");
  }

  std::vector<std::string_view> failed;
  for (size_t i = 0; i < families.size(); ++i) {
    const std::string_view name = family_name(families[i]);
    if (builder.build(families[i], fmt::format("[{}/{}] {:<9}", i + 1, families.size(), name))) {
      continue;
    }
    // A script that has built nothing yet is most likely broken for every family.
    if (!builder.built_any()) return 1;
    failed.push_back(name);
  }
  if (failed.empty()) return 0;
  fmt::print(stderr, "adarare: the other families are built. To try again, add --families {}\n",
             fmt::join(failed, ","));
  return 1;
}

}  // namespace

int build_families(const Job& job) {
  try {
    return build_all(job);
  } catch (const Interrupted&) {
    fmt::print(stderr, "adarare: interrupted. The families that had finished are in {}\n",
               job.bin.string());
    return 128 + stop_signal;
  } catch (const fs::filesystem_error& failure) {
    const std::string to = failure.path2().empty() ? "" : " to " + failure.path2().string();
    throw Error("cannot {} {}{}: {}. Check the folders given as --src and -o.",
                to.empty() ? "use" : "copy", failure.path1().string(), to,
                failure.code().message());
  }
}

}  // namespace adarare::build
