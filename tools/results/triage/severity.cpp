#include "tools/results/triage/severity.h"

#include <algorithm>

namespace adarare::triage {
namespace {

struct SeverityRule {
  std::string_view sign;  // A part of the fault's name.
  Level level;
  const char* reason;
};

// The first that applies decides.
constexpr std::array<SeverityRule, 17> kSeverityRules = {{
    {"use-after-", Level::kHigh, "it uses memory after its lifetime, when other data may be there"},
    {"double-free", Level::kHigh, "freeing a block twice corrupts the heap"},
    {"bad-free", Level::kHigh, "freeing what was never allocated corrupts the heap"},
    {"negative-size", Level::kHigh, "a negative size makes a copy overrun its buffers"},
    {"uninitialized", Level::kMedium, "it acts on uninitialised memory, which may disclose data"},
    {"data-race", Level::kMedium, "threads race on memory, which may corrupt it"},
    {"out-of-bounds", Level::kMedium, "an index is outside its array"},
    {"-mismatch", Level::kMedium, "memory is used as another type or kind than it was made"},
    {"-overlap", Level::kMedium, "the two ranges of a copy overlap, which garbles the data"},
    {kStackOverflow, Level::kLow, "it exhausts the stack, which ends the program"},
    {kTimeout, Level::kLow, "it does not finish in time, which denies service"},
    {kOutOfMemory, Level::kLow, "it exhausts memory, which denies service"},
    {kMemoryLeak, Level::kLow, "it leaks memory, which adds up in a long-lived process"},
    {"FPE", Level::kLow, "an arithmetic error, such as a division by zero, ends the program"},
    {"ABRT", Level::kLow, "the program detects a problem, and ends itself"},
    {"exit", Level::kLow, "the program detects a problem, and ends itself"},
    {"lock-order", Level::kLow, "threads may deadlock, which denies service"},
}};

// What glibc says when it aborts on finding that memory has been overwritten.
bool tells_of_corruption(std::string_view message) {
  constexpr std::array kSigns = {"stack smashing", "buffer overflow detected",
                                 "double free",    "free(): ",
                                 "malloc(): ",     "realloc(): ",
                                 "corrupted size", "corrupted double-linked",
                                 "munmap_chunk"};
  return std::ranges::any_of(kSigns,
                             [&](const char* sign) { return message.find(sign) != message.npos; });
}

Severity severity_of_bad_address(const Crash& crash) {
  constexpr uint64_t kNullPage = 4096;
  const std::string& kind = crash.access.kind;
  if (crash.address && *crash.address < kNullPage) {
    return {Level::kLow, kind == "CALL" ? "it calls a null pointer, which ends the program"
                                        : "it follows a null pointer, which ends the program"};
  }
  if (kind == "CALL") return {Level::kHigh, "it jumps to a wild address, so code may be hijacked"};
  if (kind == "WRITE") return {Level::kHigh, "it writes to a wild address, which corrupts memory"};
  return {Level::kMedium, "it follows a wild pointer, which may disclose data"};
}

}  // namespace

Severity severity_of(const Crash& crash) {
  const auto has = [&](std::string_view sign) { return crash.fault.find(sign) != sign.npos; };
  if (has("ABRT") && tells_of_corruption(crash.message)) {
    return {Level::kHigh, "the C library found that memory had been corrupted"};
  }
  if (has("SEGV") || has("BUS")) return severity_of_bad_address(crash);
  for (const SeverityRule& rule : kSeverityRules) {
    if (has(rule.sign)) return {rule.level, rule.reason};
  }
  if (crash.access.kind == "WRITE") {
    return {Level::kHigh, "it writes outside its object, which corrupts memory"};
  }
  if (crash.access.kind == "READ") {
    return {Level::kMedium, "it reads outside its object, which may disclose data"};
  }
  if (crash.reporter == "UndefinedBehaviorSanitizer" || crash.message.starts_with("UBSan")) {
    return {Level::kLow, "the behaviour is undefined, but no memory was seen to be misused"};
  }
  if (has("ILL") || has("TRAP")) return {Level::kLow, "it reaches a trap, which ends the program"};
  return {Level::kUnknown, "the report does not say what went wrong"};
}

}  // namespace adarare::triage
