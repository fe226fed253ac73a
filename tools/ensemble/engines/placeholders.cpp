#include "tools/ensemble/engines/placeholders.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <optional>
#include <utility>

#include "libadarare/support/text.h"

namespace adarare::engines {
namespace {

// The text, with each placeholder replaced by `value_of(name)`.
template <typename ValueOf>
std::string replace_placeholders(std::string_view text, ValueOf value_of) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    const size_t close = text[i] == '{' ? text.find('}', i) : std::string_view::npos;
    if (text.substr(i, 2) == "{{") {
      result += text[i++];
    } else if (close == std::string_view::npos) {
      result += text[i];
    } else {
      result += value_of(std::string(text.substr(i + 1, close - i - 1)));
      i = close;
    }
  }
  return result;
}

bool ends_value(std::string_view text, size_t at) {
  if (text[at] == '#') return at > 0 && (text[at - 1] == ' ' || text[at - 1] == '\t');
  const std::string_view rest = trim(text.substr(at + 1));
  return text[at] == ';' && (rest.empty() || rest.starts_with('#'));
}

}  // namespace

Words split_words(std::string_view text, bool end_of_line) {
  Words words;
  bool in_word = false;
  std::optional<char> quote;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (end_of_line && !quote && ends_value(text, i)) break;
    if (!quote && (c == ' ' || c == '\t')) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (c == quote) {
      quote.reset();
    } else if (!quote && (c == '"' || c == '\'')) {
      quote = c;
    } else {
      words.back() += c;
    }
  }
  return words;
}

Words placeholders_in(std::string_view word) {
  Words names;
  replace_placeholders(word, [&](std::string name) { return names.emplace_back(std::move(name)); });
  return names;
}

Words fill_in(const Words& words, const Values& values) {
  Words filled;
  for (const std::string& word : words) {
    const Words names = placeholders_in(word);
    if (names.size() == 1 && word.size() == names[0].size() + 2) {
      const Words& value = values.at(names[0]);
      filled.insert(filled.end(), value.begin(), value.end());
    } else {
      filled.push_back(fill_in_text(word, values));
    }
  }
  return filled;
}

std::string fill_in_text(std::string_view text, const Values& values) {
  return replace_placeholders(text, [&](const std::string& name) {
    return fmt::format("{}", fmt::join(values.at(name), " "));
  });
}

}  // namespace adarare::engines
