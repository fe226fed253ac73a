// The JSON type of everything that AdaRare writes: keys stay in the order that they were set.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace adarare {

using Json = nlohmann::ordered_json;

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

// Indented, with a final newline. Bytes that are not UTF-8, as a path may hold, become U+FFFD.
inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace adarare
