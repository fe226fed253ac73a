#include "tools/build/sanitizers.h"

#include <fmt/core.h>

namespace adarare::build {
namespace {

// Each is undefined behaviour that a maintainer would mend. docs/families.md says what is left out.
constexpr std::string_view kUbsanChecks =
    "array-bounds,bool,builtin,enum,integer-divide-by-zero,null,return,returns-nonnull-attribute,"
    "shift,signed-integer-overflow,unreachable,vla-bound";

}  // namespace

Sanitizer sanitizer_of(Family family) {
  // Stacks of allocations are taken by frame pointer. Fortified calls bypass a sanitizer's checks.
  constexpr std::string_view kFrames = "-fno-omit-frame-pointer";
  switch (family) {
    case Family::kAsan:
      // A report is still fatal, but the fuzzer can have a read that it knows passed over.
      return {"address",
              fmt::format("-fsanitize=address -fsanitize-recover=address {} -U_FORTIFY_SOURCE",
                          kFrames)};
    case Family::kUbsan:
      return {"undefined",
              fmt::format("-fsanitize={0} -fno-sanitize-recover={0} {1}", kUbsanChecks, kFrames)};
    case Family::kMsan:
      return {"memory",
              fmt::format("-fsanitize=memory -fsanitize-memory-track-origins {} -U_FORTIFY_SOURCE",
                          kFrames)};
    case Family::kCoverage:
      return {"coverage"};
    default:
      return {};
  }
}

}  // namespace adarare::build
