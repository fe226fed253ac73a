#include "libadarare/config/rules.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "libadarare/support/text.h"

namespace adarare::config {
namespace {

// Written so that NaN is out of every range.
template <typename Number>
std::optional<Number> number_within(std::string_view text, Number lowest, Number highest) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const auto number = parse_number<Number>(text);
  return number && *number >= lowest && *number <= highest ? number : std::nullopt;
}

std::optional<Value> parse_boolean(std::string_view text) {
  const std::string word = to_lower(text);
  if (word == "1" || word == "true" || word == "on" || word == "yes") return true;
  if (word == "0" || word == "false" || word == "off" || word == "no") return false;
  return std::nullopt;
}

// AFL++'s shared map holds no more than this without AFL_MAP_SIZE.
constexpr int64_t kLargestBudget = 8 << 20;

std::optional<Value> parse_budget(std::string_view text) {
  std::string word = to_lower(text);
  if (word == "auto") return word;
  if (word.ends_with('x')) {
    word.pop_back();
    const auto multiple = number_within(word, 1.0, 1000.0);
    if (!multiple) return std::nullopt;
    return fmt::format("{}x", *multiple);
  }
  const int64_t unit = word.ends_with('k') ? 1 << 10 : word.ends_with('m') ? 1 << 20 : 1;
  if (unit > 1) word.pop_back();
  const auto count = number_within<int64_t>(word, 1, kLargestBudget / unit);
  if (!count) return std::nullopt;
  return std::to_string(*count * unit);
}

}  // namespace

Rule boolean_rule() { return {"1 or 0 (also true/false, on/off, yes/no)", parse_boolean}; }

Rule integer_rule(int64_t lowest, int64_t highest) {
  return {fmt::format("a whole number from {} to {}", lowest, highest),
          [=](std::string_view text) { return number_within(text, lowest, highest); }};
}

Rule real_rule(double lowest, double highest) {
  return {fmt::format("a number from {} to {}", lowest, highest),
          [=](std::string_view text) { return number_within(text, lowest, highest); }};
}

Rule positive_real_rule(double highest) {
  return {fmt::format("a number above 0 and at most {}", highest), [=](std::string_view text) {
            const auto number = number_within(text, 0.0, highest);
            return number == 0.0 ? std::nullopt : number;
          }};
}

Rule choice_rule(std::vector<std::string> words) {
  std::string allowed = fmt::format("one of {}", fmt::join(words, ", "));
  return {std::move(allowed),
          [words = std::move(words)](std::string_view text) -> std::optional<Value> {
            const auto word = std::find(words.begin(), words.end(), to_lower(text));
            if (word == words.end()) return std::nullopt;
            return *word;
          }};
}

Rule or_auto(Rule rule) {
  return {"auto, or " + rule.allowed, [parse = std::move(rule.parse)](std::string_view text) {
            return to_lower(text) == "auto" ? Value(std::string("auto")) : parse(text);
          }};
}

Rule text_rule(std::string description) {
  return {std::move(description), [](std::string_view text) { return std::string(text); }};
}

Rule budget_rule() {
  return {"auto, a number of entries up to 8M (262144, 256K), or a multiple from 1x to 1000x",
          parse_budget};
}

std::string to_text(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "1" : "0";
  if (const auto* integer = std::get_if<int64_t>(&value)) return std::to_string(*integer);
  if (const auto* real = std::get_if<double>(&value)) return fmt::format("{}", *real);
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  return {};
}

}  // namespace adarare::config
