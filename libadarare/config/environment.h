// AdaRare's variables in a process's environment.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace adarare::config {

using Environment = std::map<std::string, std::string, std::less<>>;

// Variables that AdaRare's programs pass to each other start with this. They are not settings.
constexpr std::string_view kInternalPrefix = "ADARARE_INTERNAL_";

// Whether the name is in AdaRare's name space, be it a real setting or not.
bool is_our_name(std::string_view name);

// Whether it is one of ours that starts with AFL_. A stock AFL++ tool warns about those, and then
// sleeps for two seconds.
bool alarms_afl(std::string_view name);

// Another name for such a variable, which AFL++ ignores and current_environment() undoes.
std::string hidden_name(std::string_view name);

// This process's variables that are in AdaRare's name space.
Environment current_environment();

}  // namespace adarare::config
