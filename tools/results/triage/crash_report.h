// Reads how a run ended, and where, from its output and its wait status.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace adarare::triage {

struct CodeAddress {
  std::string module;
  uint64_t offset = 0;
};
using RawStack = std::vector<CodeAddress>;  // Innermost first.

constexpr const char* kOutOfMemory = "out-of-memory";
constexpr const char* kStackOverflow = "stack-overflow";
constexpr const char* kMemoryLeak = "memory-leak";
constexpr const char* kTimeout = "timeout";

struct Access {
  std::string kind;   // READ, WRITE or CALL; empty if the report does not say.
  uint64_t size = 0;  // 0 if it does not say.
};

struct Crash {
  std::string fault;     // A sanitizer's name for it, or the signal's.
  std::string reporter;  // Such as "AddressSanitizer"; empty for a plain signal.
  std::string message;   // One line of the target's own report, if it made one.
  Access access;
  std::optional<uint64_t> address;  // Where a signal was caused.
  uint64_t line = 0;                // UBSan's, which is right even where the stack's is not.
  RawStack stack, allocated, freed;
  std::vector<RawStack> samples;    // Instead of `stack`, for a run that passed a limit.
  std::vector<std::string> report;  // Its lines, up to the summary.
};

// Expects the sanitizers' stacks without symbols. Nothing if the run did not crash. `crash_status`
// is AFL_CRASH_EXITCODE.
std::optional<Crash> read_crash(std::string_view output, int wait_status,
                                std::optional<int> crash_status = std::nullopt);

// The stacks that the target printed after SIGPROF.
std::vector<RawStack> read_samples(std::string_view output);

bool is_frame_line(std::string_view line);

// "    #3 0x55d0c2  (/path/to/module+0x1f3a) (BuildId: ...)"
std::optional<CodeAddress> address_in(std::string_view line);

}  // namespace adarare::triage
