// The instrumentation families.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace adarare::build {

enum class Family : uint8_t { kContext, kPlain, kCmplog, kLaf, kAsan, kLibfuzzer, kHonggfuzz };

inline constexpr std::array kFamilies = {Family::kContext,  Family::kPlain, Family::kCmplog,
                                         Family::kLaf,      Family::kAsan,  Family::kLibfuzzer,
                                         Family::kHonggfuzz};

constexpr std::string_view family_name(Family family) {
  constexpr std::array<std::string_view, kFamilies.size()> kNames = {
      "context", "plain", "cmplog", "laf", "asan", "libfuzzer", "honggfuzz"};
  return kNames[static_cast<size_t>(family)];
}

constexpr std::optional<Family> find_family(std::string_view name) {
  for (const Family family : kFamilies) {
    if (family_name(family) == name) return family;
  }
  return std::nullopt;
}

}  // namespace adarare::build
