// What the fuzzer or MSan will not see of a program that linked without error.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "tools/cc/link_inputs.h"

namespace adarare::cc {

// `receipt` is what the plugin wrote as it ran. Each warning starts with the output's file name,
// by which `adarare build` finds it in a log.
void warn_of_blind_spots(const std::filesystem::path& output, const std::vector<LinkInput>& inputs,
                         std::string_view receipt);

}  // namespace adarare::cc
