#include "tools/aim/outline.h"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

namespace adarare::aim {
namespace {

struct Token {
  std::string_view text;
  uint32_t line = 0;
  bool starts_line = false;  // a backslash at the end of a line joins the next to it
};

bool is_word_part(char letter) {
  return letter == '_' || (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z') || static_cast<unsigned char>(letter) >= 0x80;
}

bool is_identifier(std::string_view text) {
  return is_word_part(text.front()) && (text.front() < '0' || text.front() > '9');
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

size_t length_through(std::string_view text, std::string_view end, size_t from) {
  const size_t found = text.find(end, from);
  return found == std::string_view::npos ? text.size() : found + end.size();
}

// Of the word, number, literal or other character at the start of `text`.
size_t token_length(std::string_view text) {
  size_t end = 1;
  if (is_word_part(text.front())) {
    const bool is_number = !is_identifier(text);
    while (end < text.size() && (is_word_part(text[end]) || (is_number && text[end] == '\'')))
      ++end;
    if (!text.substr(end).starts_with('"') || !is_among(text.substr(0, end), {"R", "LR", "u8R"}))
      return end;
    const size_t open = length_through(text, "(", end);
    return length_through(text, ")" + std::string(text.substr(end + 1, open - end - 2)) + '"',
                          open);
  }
  if (text.front() != '"' && text.front() != '\'') return 1;
  while (end < text.size() && text[end] != text.front() && text[end] != '\n') {
    end += text[end] == '\\' ? 2 : 1;
  }
  return std::min(end < text.size() && text[end] == '\n' ? end : end + 1, text.size());
}

std::vector<Token> read_tokens(std::string_view text, Outline& outline) {
  std::vector<Token> tokens;
  uint32_t line = 1;
  bool starts_line = true;
  while (!text.empty()) {
    size_t length = 1;
    std::set<uint32_t>* later_lines = nullptr;
    if (text.starts_with("/*")) {
      length = length_through(text, "*/", 2);
      outline.ends_in_comment = text.find("*/", 2) == std::string_view::npos;
      later_lines = &outline.lines_in_comments;
    } else if (text.starts_with("//")) {
      length = std::min(text.find('\n'), text.size());
    } else if (text.starts_with("\\\n") || text.starts_with("\\\r\n")) {
      length = length_through(text, "\n", 0);
    } else if (static_cast<unsigned char>(text.front()) <= ' ') {
      starts_line = starts_line || text.front() == '\n';
    } else {
      length = token_length(text);
      if (text.front() == '(' && !tokens.empty() && is_identifier(tokens.back().text)) {
        outline.words.back().is_call = true;
      }
      tokens.push_back({text.substr(0, length), line, std::exchange(starts_line, false)});
      later_lines = &outline.lines_with_tokens;
      later_lines->insert(later_lines->end(), line);
      if (is_identifier(text)) outline.words.push_back({tokens.back().text, line});
    }
    for (const char letter : text.substr(0, length)) {
      if (letter != '\n') continue;
      ++line;
      if (later_lines != nullptr) later_lines->insert(later_lines->end(), line);
    }
    text.remove_prefix(length);
  }
  return tokens;
}

// `head` ends just before the parameters. A name in capitals is a macro that makes the real one. A
// constructor or an operator is called without its name, and a constexpr function may set the size
// of a type.
std::string_view function_name(std::span<const Token> head) {
  const auto is_implicit = [](const Token& token) {
    return is_among(token.text, {"operator", "~", "constexpr", "consteval"});
  };
  if (head.size() < 2 || !is_identifier(head.front().text) || !is_identifier(head.back().text) ||
      std::ranges::any_of(head, is_implicit)) {
    return {};
  }
  const std::string_view name = head.back().text;
  const std::string_view before = head[head.size() - 2].text;
  const bool is_constructor =
      is_among(before, {"explicit", "inline", ">"}) ||
      (before == ":" && (head.size() < 5 || head[head.size() - 4].text == name));
  const bool has_lower = std::ranges::any_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
  return has_lower && !is_constructor && !name.starts_with("__") ? name : std::string_view();
}

// Follows the braces. Those of namespaces and classes are passed through, and any other is a body.
class DefinitionFinder {
 public:
  explicit DefinitionFinder(Outline& outline) : outline_(outline) {}

  void read(std::span<const Token> tokens) {
    for (size_t at = 0; at < tokens.size();) {
      size_t end = at + 1;
      if (tokens[at].starts_line && tokens[at].text == "#") {
        while (end < tokens.size() && !tokens[end].starts_line) ++end;
        take_directive(tokens.subspan(at, end - at));
      } else if (body_) {
        take_in_body(tokens[at], end < tokens.size() ? tokens[end].text : "");
      } else {
        take_outside(tokens[at]);
      }
      at = end;
    }
    if (!body_ && scopes_ == 0) return;
    // Macros or conditionals hide some of the braces.
    std::erase_if(outline_.definitions,
                  [](const Definition& each) { return each.kind != Definition::Kind::kMacro; });
  }

 private:
  // Each branch of a conditional starts from the same depth of braces.
  void take_directive(std::span<const Token> words) {
    const std::string_view name = words.size() > 1 ? words[1].text : "";
    if (name.starts_with("if")) {
      conditionals_.push_back(depth_);
    } else if (name.starts_with("el") && !conditionals_.empty()) {
      if (body_) depth_ = conditionals_.back();
      if (depth_ == 0) body_.reset();
    } else if (name == "endif" && !conditionals_.empty()) {
      conditionals_.pop_back();
    } else if (is_among(name, {"define", "undef"}) && words.size() > 2) {
      outline_.definitions.push_back(
          {Definition::Kind::kMacro, words[2].text, words.front().line, words.back().line});
    } else if (name == "include" && words.size() > 2 && words[2].text.size() > 2) {
      const std::string_view path = words[2].text.substr(1, words[2].text.size() - 2);
      outline_.includes.insert(path.substr(path.rfind('/') + 1));
    }
  }

  void take_in_body(const Token& token, std::string_view next) {
    if (token.text == "{") ++depth_;
    if (token.text != "}" || --depth_ > 0 || !body_) return;
    body_->last = token.line;
    // It may be a structure whose name comes from a macro.
    if (body_->kind == Definition::Kind::kFunction && next == ";") body_->name = {};
    outline_.definitions.push_back(*body_);
    body_.reset();
  }

  void take_outside(const Token& token) {
    if (!is_among(token.text, {"{", "}", ";"})) return head_.push_back(token);
    std::optional<Definition> found = head_.empty() ? std::nullopt : read_head();
    if (token.text == "{" && found) {
      body_ = found;
      depth_ = 1;
    } else if (token.text == ";" && found && found->kind == Definition::Kind::kData) {
      found->last = token.line;
      outline_.definitions.push_back(*found);
    } else if (token.text != ";") {
      scopes_ += token.text == "{" ? 1 : -1;
    }
    head_.clear();
  }

  std::optional<Definition> read_head() const {
    std::optional<size_t> parameters;
    std::string_view last_name;
    int nesting = 0;
    for (size_t at = 0; at < head_.size(); ++at) {
      const std::string_view text = head_[at].text;
      if (text == "(" && !parameters) parameters = at;
      if (text == "(" || text == "[") ++nesting;
      if (text == ")" || text == "]") --nesting;
      if (nesting != 0) continue;
      if (text == "operator") break;
      if (text == "=") return Definition{Definition::Kind::kData, last_name, head_.front().line};
      if (is_identifier(text)) last_name = text;
    }
    if (!is_among(head_.back().text, {")", "const", "noexcept", "override"})) return std::nullopt;
    return Definition{Definition::Kind::kFunction,
                      function_name(std::span(head_).first(parameters.value_or(0))),
                      head_.front().line};
  }

  Outline& outline_;
  std::vector<Token> head_;  // of the declaration so far
  std::optional<Definition> body_;
  int depth_ = 0;  // of braces in that body
  int scopes_ = 0;
  std::vector<int> conditionals_;
};

}  // namespace

Outline::Outline(std::string_view text) { DefinitionFinder(*this).read(read_tokens(text, *this)); }

// Definitions are listed as they end, so a macro comes before the function around it.
const Definition* Outline::definition_at(uint32_t first, uint32_t last) const {
  auto found = std::ranges::lower_bound(definitions, last, {}, &Definition::last);
  for (; found != definitions.end(); ++found) {
    if (found->first <= first) return &*found;
    if (found->kind != Definition::Kind::kMacro) break;
  }
  return nullptr;
}

}  // namespace adarare::aim
