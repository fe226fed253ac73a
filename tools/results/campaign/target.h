// The program that a campaign fuzzed, as its folder records it. The folder may be someone else's,
// so read the program freely, but run it only when the user asks for that.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/results/campaign/campaign.h"

namespace adarare::campaign {

struct RecordedTarget {
  std::string program;                 // As it was typed, so perhaps relative.
  std::vector<std::string> arguments;  // @@ stands for the input's file; without it, stdin.
  // Where the program is now, if it can be found. Of several candidates, that with the right hash.
  std::optional<std::filesystem::path> location;
  // hash_file() of the program, which AFL++ records since 4.30c, and the controller always.
  std::optional<uint64_t> hash;
};

// What else decided how the target's runs ended. Each is empty or 0 if it is not known.
struct Conditions {
  std::filesystem::path folder;  // In which it ran, if that is not our working folder.
  // The program that the typed name leads to from there, whether or not it has been rebuilt.
  std::optional<std::filesystem::path> program;
  std::map<std::string, std::string> variables;
  std::filesystem::path input_file;   // -f
  std::string extension;              // -e
  uint64_t address_limit = 0;         // afl-fuzz's -m, in bytes.
  std::optional<uint64_t> memory_mb;  // An ensemble's -m.
  int64_t hang_ms = 1000;             // A run that took longer was saved as a hang.
};

struct RecordedRun {
  std::optional<RecordedTarget> target;
  Conditions conditions;
};

std::optional<RecordedTarget> recorded_target(const Instance& instance);

// An ensemble's own, or that of the first instance that has one.
std::optional<RecordedTarget> recorded_target(const Campaign& campaign);

// The build on which an ensemble counts its edges.
std::optional<RecordedTarget> measured_target(const Campaign& ensemble);

// An ensemble's own, or one for each instance. Throws Error if a record is damaged or newer.
std::vector<RecordedRun> recorded_runs(const Campaign& campaign);

}  // namespace adarare::campaign
