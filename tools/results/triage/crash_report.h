// Reads how a run ended, and where, from its output and its wait status.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace adarare::triage {

struct CodeAddress {
  std::string module;
  uint64_t offset = 0;

  bool operator<(const CodeAddress& other) const {
    return std::tie(module, offset) < std::tie(other.module, other.offset);
  }
};

constexpr const char* kOutOfMemory = "out-of-memory";
constexpr const char* kStackOverflow = "stack-overflow";

struct Crash {
  std::string fault;               // a sanitizer's name for it, or the signal's
  std::string reporter;            // such as "AddressSanitizer"; empty for a plain signal
  std::string message;             // one line of the target's own report, if it made one
  std::vector<CodeAddress> stack;  // innermost first
};

// Expects the sanitizers' stacks without symbols. Nothing if the run did not crash.
std::optional<Crash> read_crash(std::string_view output, int wait_status);

}  // namespace adarare::triage
