#include "libadarare/config/environment.h"

#include "libadarare/support/process.h"

namespace adarare::config {

bool alarms_afl(std::string_view name) {
  return name.starts_with("AFL_BANDIT") || name.starts_with("AFL_ADARARE_");
}

bool is_our_name(std::string_view name) {
  return alarms_afl(name) || (name.starts_with("ADARARE_") && !name.starts_with(kInternalPrefix));
}

std::string hidden_name(std::string_view name) { return std::string(kInternalPrefix).append(name); }

Environment current_environment() {
  Environment environment;
  for (const std::string_view assignment : own_environment()) {
    const size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) continue;
    const std::string_view name = assignment.substr(0, equals);
    const std::string_view value = assignment.substr(equals + 1);
    if (is_our_name(name)) {
      environment[std::string(name)] = value;
    } else if (name.starts_with(kInternalPrefix) &&
               alarms_afl(name.substr(kInternalPrefix.size()))) {
      environment.emplace(name.substr(kInternalPrefix.size()), value);
    }
  }
  return environment;
}

}  // namespace adarare::config
