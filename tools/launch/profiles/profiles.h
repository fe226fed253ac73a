// `adarare profiles`. It only prints what libadarare/config/ resolves.
#pragma once

#include <optional>
#include <string>

namespace adarare::profiles {

// Lists the installed profiles, and the settings that a run would get from this environment under
// `chosen`, or else under ADARARE_PROFILE.
void show_profiles(const std::optional<std::string>& chosen, bool json);

}  // namespace adarare::profiles
