// What the fuzzer will not see of a program that linked without error.
#pragma once

#include <filesystem>
#include <string_view>

namespace adarare::cc {

// `receipt` is what the plugin wrote as it ran. Each warning starts with the output's file name,
// by which `adarare build` finds it in a log.
void warn_of_blind_spots(const std::filesystem::path& output, std::string_view receipt);

}  // namespace adarare::cc
