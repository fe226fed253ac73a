#include "tools/results/campaign/batches.h"

#include <algorithm>
#include <array>

#include "libadarare/audit/batch_tally.h"
#include "libadarare/support/error.h"

namespace adarare::campaign {
namespace {

// fuzzer_setup holds the latest run's variables, and then its command with each word in quotes.
bool last_start_was_a_resume(const Instance& instance) {
  constexpr std::array kSigns = {"AFL_AUTORESUME=", "'-i' '-'", "'-i-'"};
  const std::string setup = text_or_nothing(instance.folder / "fuzzer_setup");
  return std::any_of(kSigns.begin(), kSigns.end(),
                     [&](const char* sign) { return setup.find(sign) != std::string::npos; });
}

}  // namespace

Batches read_batches(const Instance& instance) {
  const bool is_current = library_ran_last(instance);
  if (!is_current && !last_start_was_a_resume(instance)) return {};
  try {
    const std::optional<audit::BatchTally> tally = audit::read_batch_tally(instance.folder);
    if (!tally) return {};
    return {.unknown_to_afl = tally->unknown_to_afl,
            .state = is_current ? std::optional(tally->state) : std::nullopt};
  } catch (const Error& problem) {
    return {.problem = problem.what()};
  }
}

}  // namespace adarare::campaign
