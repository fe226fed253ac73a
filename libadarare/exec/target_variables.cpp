#include "libadarare/exec/target_variables.h"

#include <algorithm>
#include <cctype>
#include <string_view>

#include "libadarare/support/error.h"
#include "libadarare/support/process.h"

namespace adarare::exec {
namespace {

bool is_name(std::string_view text) {
  const auto is_allowed = [](unsigned char letter) {
    return std::isalnum(letter) || letter == '_';
  };
  return !text.empty() && (text[0] < '0' || text[0] > '9') &&
         std::all_of(text.begin(), text.end(), is_allowed);
}

[[noreturn]] void refuse(std::string_view rest) {
  throw Error("cannot read AFL_TARGET_ENV at `{}`. Write it as in: A=1 B='two words' EMPTY=''",
              rest);
}

}  // namespace

TargetVariables::TargetVariables() {
  const std::string setting = get_variable("AFL_TARGET_ENV");
  const std::string padded = setting + ' ';
  const std::string_view text = padded;
  for (size_t at = 0; (at = text.find_first_not_of(' ', at)) != std::string_view::npos;) {
    const size_t equals = text.find('=', at);
    const std::string name(text.substr(at, equals - at));
    if (!is_name(name) || text[equals + 1] == ' ') refuse(setting.substr(at));
    const char first = text[equals + 1];
    const bool is_quoted = first == '"' || first == '\'';
    const size_t start = equals + (is_quoted ? 2 : 1);
    const size_t end = text.find(is_quoted ? first : ' ', start);
    if (end == std::string_view::npos) refuse(setting.substr(at));
    values_[name] = text.substr(start, end - start);
    at = end + 1;
  }
}

std::string TargetVariables::value_of(const std::string& name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? get_variable(name) : found->second;
}

void TargetVariables::add_to(Launch& launch) const {
  // To a Launch an empty value means unset, so a shell sets those.
  std::string exports;
  for (const auto& [name, value] : values_) {
    const bool is_new = launch.environment.emplace(name, value).second;
    if (is_new && value.empty()) exports += fmt::format("export {}=; ", name);
  }
  if (exports.empty()) return;
  launch.command.insert(launch.command.begin(), {"/bin/sh", "-c", exports + R"(exec "$@")", "sh"});
}

}  // namespace adarare::exec
