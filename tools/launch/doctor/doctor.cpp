#include "tools/launch/doctor/doctor.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "libadarare/support/display.h"
#include "libadarare/support/json.h"
#include "tools/launch/doctor/checks.h"

namespace adarare::doctor {
namespace {

const char* level_name(Level level) {
  return std::array{"ok", "note", "problem"}.at(static_cast<size_t>(level));
}

Json diagnosis_json(const Diagnosis& found, bool ok) {
  Json json = {{"format", 1},
               {"ok", ok},
               {"afl_fuzz", or_null(found.afl_fuzz)},
               {"afl_version", or_null(found.afl_version)},
               {"patched", or_null(found.patched)},
               {"llvm", or_null(found.llvm)},
               {"plugin", or_null(found.plugin)}};
  for (const Check& check : found.checks) {
    json["checks"].push_back(
        {{"subject", check.subject}, {"level", level_name(check.level)}, {"text", check.text}});
  }
  return json;
}

}  // namespace

bool show_diagnosis(bool json) {
  const Diagnosis found = diagnose();
  const bool ok = std::none_of(found.checks.begin(), found.checks.end(),
                               [](const Check& check) { return check.level == Level::kProblem; });
  if (json) {
    fmt::print("{}", json_text(diagnosis_json(found, ok)));
    return ok;
  }
  for (const Check& check : found.checks) {
    fmt::print("{:<8} {:<11} {}\n", level_name(check.level), check.subject, printable(check.text));
  }
  return ok;
}

}  // namespace adarare::doctor
