// The program that a campaign fuzzed, as its folder records it. The folder may be someone else's,
// so read the program freely, but run it only when the user asks for that.
#pragma once

#include <cstdint>
#include <filesystem>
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

std::optional<RecordedTarget> recorded_target(const Instance& instance);

// An ensemble's own, or that of the first instance that has one.
std::optional<RecordedTarget> recorded_target(const Campaign& campaign);

}  // namespace adarare::campaign
