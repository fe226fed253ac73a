// A Measurement as JSON, in its campaign's folder, and as text.
#pragma once

#include <span>
#include <string>

#include "libadarare/support/json.h"
#include "tools/results/campaign/saved_inputs.h"
#include "tools/results/coverage/coverage.h"

namespace adarare::coverage {

// The sum of these over a campaign's parts, in hexadecimal, is Measurement::corpus.
uint64_t corpus_mark(std::span<const campaign::SavedInput> inputs);

Json as_json(const Measurement& measurement);

void store(const Measurement& measurement, const campaign::Campaign& campaign);

std::string as_text(const Measurement& measurement);

}  // namespace adarare::coverage
