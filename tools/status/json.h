#pragma once

#include <nlohmann/json.hpp>
#include <optional>

namespace adarare::status {

using Json = nlohmann::ordered_json;

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

}  // namespace adarare::status
