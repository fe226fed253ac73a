// Runs an input on a target's builds, the most telling first, until one of them fails.
#pragma once

#include <filesystem>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "libadarare/support/scratch_folder.h"
#include "tools/results/triage/diagnosis.h"
#include "tools/results/triage/subject.h"

namespace adarare::triage {

struct Build {
  static constexpr const char* kProgram = "program";

  std::string name;  // kProgram, "twin" or a family's.
  exec::Target target;
  int64_t hang_ms = 0;
  const Build* origin = nullptr;     // The program that this is a sanitized build of, or itself.
  std::set<std::string> sanitizers;  // As their reports name them.

  bool is_program() const { return name == kProgram; }
  bool is_twin() const { return name == "twin"; }
};

struct Verdict {
  std::shared_ptr<const Failure> failure;  // Null if the input passed.
  const Build* build = nullptr;
  exec::Checks checks;
  const Build* spared = nullptr;  // A build with ASan that survived what killed the program.
  std::string ending;             // In words, if it did not crash.
  bool could_not_start = false;
  bool is_blind = false;  // A sanitized build could not start, so a pass proves little.

  bool crashed() const { return failure && !failure->is_hang(); }
  bool hung() const { return failure && failure->is_hang(); }
  bool is_only_instrumented() const {
    return spared != nullptr && spared->is_twin() && build->target.address_limit == 0;
  }
};

// What is known of an input before it runs.
struct Suspicion {
  bool hangs = false;
  // If it passes, try again with the checks that are off by default.
  bool needs_checks = false;
};

// Threads may share one.
class Judge {
 public:
  // Says on standard error if no build has a sanitizer.
  Judge(const std::vector<Subject>& subjects, const RunOptions& options, Home home = {});

  // Verdicts on one bug share their Failure, so its report may be that of another input.
  Verdict judge(const std::filesystem::path& input, Suspicion suspicion);

  // A single run. A brief one has the limit for hangs.
  Verdict run(const std::filesystem::path& input, const Build& build, exec::Checks checks,
              bool is_brief);

  // Ends its symbolizers, which start again if they are needed. Each holds a program's debug
  // information in memory.
  void rest() { diagnoser_.rest(); }

  const std::list<Build>& builds() const { return builds_; }
  std::set<std::string> sanitizers() const;
  size_t jobs() const { return jobs_; }

 private:
  void add_builds(const Subject& subject);
  Verdict try_builds(const std::filesystem::path& input, bool expects_hang, bool is_strict);
  void share_failure(Verdict& verdict);

  ScratchFolder twins_;
  std::list<Build> builds_;
  std::map<std::filesystem::path, BorrowedFile> borrowed_;
  size_t jobs_;
  Diagnoser diagnoser_;
  std::once_flag warned_of_blindness_;
  std::mutex mutex_;
  std::map<std::tuple<std::string, Level, const Build*>, std::shared_ptr<const Failure>> failures_;
};

// Throws Error if there are verdicts, and the program started for none.
void check_that_it_started(const std::vector<Verdict>& verdicts);

}  // namespace adarare::triage
