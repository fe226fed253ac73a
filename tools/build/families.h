// The instrumentation families.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace adarare::build {

enum class Family : uint8_t {
  kContext,
  kPlain,
  kCmplog,
  kLaf,
  kAsan,
  kUbsan,
  kMsan,
  kLibfuzzer,
  kHonggfuzz,
  kCoverage
};

inline constexpr std::array kFamilies = {
    Family::kContext, Family::kPlain, Family::kCmplog,    Family::kLaf,       Family::kAsan,
    Family::kUbsan,   Family::kMsan,  Family::kLibfuzzer, Family::kHonggfuzz, Family::kCoverage};

constexpr std::string_view family_name(Family family) {
  constexpr std::array<std::string_view, kFamilies.size()> kNames = {
      "context", "plain", "cmplog",    "laf",       "asan",
      "ubsan",   "msan",  "libfuzzer", "honggfuzz", "coverage"};
  return kNames[static_cast<size_t>(family)];
}

// No engine needs these, and not every script can build them. So a failure fails the build only if
// the family was asked for by name.
constexpr bool is_optional(Family family) {
  return family == Family::kUbsan || family == Family::kMsan || family == Family::kCoverage;
}

constexpr std::optional<Family> find_family(std::string_view name) {
  for (const Family family : kFamilies) {
    if (family_name(family) == name) return family;
  }
  return std::nullopt;
}

}  // namespace adarare::build
