// The kinds of value that a setting can take. Each rule both parses and says what it allows, so an
// error message cannot drift from the check.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace adarare::config {

// std::monostate is a setting that has no default and was not given.
using Value = std::variant<std::monostate, bool, int64_t, double, std::string>;

struct Rule {
  std::string allowed;  // completes "Use ..."
  std::function<std::optional<Value>(std::string_view)> parse;
};

Rule boolean_rule();
Rule integer_rule(int64_t lowest, int64_t highest);
Rule real_rule(double lowest, double highest);
Rule positive_real_rule(double highest);
// Accepts any case and yields the word as listed.
Rule choice_rule(std::vector<std::string> words);
// Yields "auto", or what `rule` does.
Rule or_auto(Rule rule);
Rule text_rule(std::string description);
// Yields "auto", a count of entries such as "262144", or a multiple such as "2.5x".
Rule budget_rule();

// The text that parses back to `value`; empty when it is unset.
std::string to_text(const Value& value);

}  // namespace adarare::config
