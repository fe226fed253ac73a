// The context: six smoothed numbers that describe the state of the campaign to the models.
#pragma once

#include <array>
#include <string_view>

#include "libadarare/control/parameters.h"
#include "libadarare/control/telemetry.h"

namespace adarare::control {

constexpr std::array<std::string_view, 6> kContextNames = {"x_vc", "x_vr", "x_thrpt",
                                                           "x_q",  "x_pf", "x_pto"};
using Context = std::array<double, kContextNames.size()>;

// One window's values, each in [0, 3].
Context raw_context(const Telemetry& window);

Context smoothed_context(const Context& before, const Context& raw);

// What the models are shown of it under the ablation switches.
Context visible_context(Context context, const Parameters& parameters);

}  // namespace adarare::control
