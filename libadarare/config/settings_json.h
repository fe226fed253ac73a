#pragma once

#include <variant>

#include "libadarare/config/settings.h"
#include "libadarare/support/json.h"

namespace adarare::config {

// {"NAME": {"value": ..., "source": "..."}} for every setting. An unset value is null.
inline Json settings_json(const Settings& settings) {
  const auto value_json = []<typename Held>(const Held& value) {
    if constexpr (std::is_same_v<Held, std::monostate>) {
      return Json();
    } else {
      return Json(value);
    }
  };
  Json json;
  for (const auto& [name, entry] : settings.entries()) {
    json[name] = {{"value", std::visit(value_json, entry.value)},
                  {"source", source_name(entry.source)}};
  }
  return json;
}

}  // namespace adarare::config
