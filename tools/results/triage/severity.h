// How much a failure is likely to matter to security, as far as its report can tell.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "tools/results/triage/crash_report.h"

namespace adarare::triage {

enum class Level : uint8_t { kUnknown, kLow, kMedium, kHigh };

constexpr std::array<std::string_view, 4> kLevelNames = {"unknown", "low", "medium", "high"};

struct Severity {
  Level level = Level::kUnknown;
  std::string reason;  // A phrase, without a capital or a full stop.

  std::string_view name() const { return kLevelNames[static_cast<size_t>(level)]; }
};

Severity severity_of(const Crash& crash);

}  // namespace adarare::triage
