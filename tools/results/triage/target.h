// How to run the target on one input.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "libadarare/support/process.h"
#include "tools/results/triage/crash_report.h"

namespace adarare::triage {

// afl-fuzz lets a huge allocation fail quietly, and libFuzzer reports it.
enum class HugeAllocation : uint8_t { kReturnsNull, kIsReported };

class Target {
 public:
  // Throws Error if the program cannot be found.
  explicit Target(Command command);

  // With @@ replaced. If there was none, the input belongs on standard input too.
  Command command_for(const std::filesystem::path& input) const;
  bool reads_standard_input() const { return !names_input_; }

  // Makes every crash fatal, and has it print a stack without symbols.
  static std::map<std::string, std::string> environment(HugeAllocation huge);

  // For a shell.
  std::string reproducing_command(const std::filesystem::path& input, const Crash& crash,
                                  HugeAllocation huge) const;

 private:
  Command command_;
  bool names_input_;
};

}  // namespace adarare::triage
