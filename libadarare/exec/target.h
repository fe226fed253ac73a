// Running a target without afl-fuzz. A Target describes it once: its command, its environment and
// its limits. It yields a Launch for each of the two ways to run it. A ForkServer (fork_server.h)
// runs many inputs fast and reads their coverage (trace.h), and run_once() (single_run.h) gives
// one input a process of its own and keeps the sanitizer's report. Both start a ProcessTree
// (process_tree.h), whose warden/ sees that nothing outlives us. execution.h has the record of one
// run, and the seam through which the engine asks for runs.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "libadarare/exec/process_tree.h"
#include "libadarare/support/process.h"

namespace adarare::exec {

// Like afl-fuzz, we run only this much of an input.
inline constexpr size_t kLargestInput = 1 << 20;

// AFL_TARGET_ENV: the variables that afl-fuzz gives its target. Whatever else runs the target must
// give it the same, or the two would disagree on what crashes.
class TargetVariables {
 public:
  // `recorded` are those of a campaign that ran earlier. Our own environment overrides them, and
  // adds to those that are lists. Throws Error if AFL_TARGET_ENV is malformed.
  explicit TargetVariables(const std::map<std::string, std::string>& recorded);
  TargetVariables() : TargetVariables(std::map<std::string, std::string>()) {}

  // From among these, or else from our own environment. Empty if it is in neither.
  std::string value_of(const std::string& name) const;

  const std::map<std::string, std::string>& values() const { return values_; }

  void set(const std::string& name, const std::string& value) { values_[name] = value; }
  void erase(const std::string& name) { values_.erase(name); }

  // Adds those that `launch` does not set already. Its command must be complete.
  void add_to(Launch& launch) const;

 private:
  std::map<std::string, std::string> values_;
};

// What the marks that compilers leave in the program say about it.
struct Runtime {
  bool is_present = false;     // AFL++'s, with its fork server.
  bool is_persistent = false;  // One process runs many inputs.
  bool is_deferred = false;    // The program itself says when to start forking.
  bool has_driver = false;     // A libFuzzer-style main(), which runs only files named to it.
};

struct Limits {
  int64_t timeout_ms = 1000;  // For one input.
  uint64_t memory_mb = 0;     // Resident; 0 for no limit.
  // The default is the most that AFL++ 4.04c can announce. Untouched pages cost nothing.
  size_t map_size = 8 << 20;
};

// What a sanitizer can report, though a run under afl-fuzz's defaults survives it. The user's
// sanitizer options override these.
struct Checks {
  bool huge_allocations = false;    // Else they return null.
  bool undefined_behavior = false;  // Else UBSan goes on, if the build lets it.
  bool leaks = false;

  bool operator==(const Checks&) const = default;
};

// A single run's exit status after a sanitizer's fatal report.
constexpr int kReportStatus = 77;

// Every launch applies AFL_TARGET_ENV, AFL_PRELOAD and the user's sanitizer options, as afl-fuzz
// does, so that the two agree on what crashes. In each method, `input` is the input's file.
struct Target {
  // Throws Error if the program cannot be found, or AFL_TARGET_ENV is malformed.
  Target(Command words, Limits bounds);

  // Another build of the same program, to be run in the same way.
  Target with_program(const std::filesystem::path& build) const;

  // Whether it gets no file by name, neither through @@ nor through `input_file`.
  bool reads_standard_input() const;

  // Where a runner must put the input: in `input_file` if there is one, or else in its `own`.
  std::filesystem::path input_path(const std::filesystem::path& own) const {
    return std::filesystem::absolute(input_file.empty() ? own : input_file);
  }

  // A sanitizer's fatal finding ends in a signal, quickly. UBSan's are fatal only if the build or
  // halt_on_error=1 in UBSAN_OPTIONS makes them so. The descriptors and the shared memory of the
  // protocol are left to the caller.
  Launch fork_server(const std::filesystem::path& input) const;

  // A crash prints a stack without symbols, and so does the target when it is sent SIGPROF.
  Launch single_run(const std::filesystem::path& input, Checks checks) const;

  // A line for a shell that repeats a single run in which `reporter`, such as "AddressSanitizer",
  // spoke. It needs nothing of AdaRare's.
  std::string shell_command(const std::filesystem::path& input, Checks checks,
                            std::string_view reporter) const;

  Command command;                // As it was typed. @@ stands for the input's file.
  std::filesystem::path program;  // Where its first word was found.
  // afl-fuzz's -f: the one file that the program reads, so only one runner can use it at a time.
  std::filesystem::path input_file;
  std::filesystem::path folder;  // Where it runs; empty for our working folder.
  // These two are for single runs. The first is what the input's copy is called, for a program that
  // looks at the name; empty to keep the input's own. The second is afl-fuzz's -m, in bytes.
  std::string input_name;
  uint64_t address_limit = 0;
  Limits limits;
  Runtime runtime;
  TargetVariables variables;
  size_t max_len = kLargestInput;  // A ForkServer runs only this much of an input.
  // Whether a ForkServer has backtrace/, as a single run always does. A crash then counts even if
  // the program's own handler turns it into an exit, which afl-fuzz cannot see.
  bool shows_handled_faults = false;
};

}  // namespace adarare::exec
