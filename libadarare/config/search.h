#pragma once

#include "libadarare/config/settings.h"

namespace adarare::config {

// Whether the library's search makes inputs. The launcher and the engine must agree on that.
inline bool search_is_on(const Settings& settings) {
  return settings.text("AFL_ADARARE_MODE") == "active" &&
         settings.entry("AFL_ADARARE_SEARCH").value != Value(0.0);
}

}  // namespace adarare::config
