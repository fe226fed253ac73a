// `adarare doctor`.
#pragma once

namespace adarare::doctor {

// Returns whether nothing is wrong.
bool show_diagnosis(bool json);

}  // namespace adarare::doctor
