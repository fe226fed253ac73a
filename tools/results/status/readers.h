// The parts of read_status().
#pragma once

#include <cstdint>
#include <vector>

#include "tools/results/status/status.h"

namespace adarare::status {

// Without the saved crashes and hangs.
InstanceStatus read_afl_instance(const campaign::Instance& instance, int64_t now_unix_ms);
Status read_ensemble(const campaign::Campaign& campaign, int64_t now_unix_ms);

std::vector<Warning> find_warnings(const Status& status);

}  // namespace adarare::status
