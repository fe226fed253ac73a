#include "tools/results/triage/sources.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/text.h"

namespace adarare::triage {
namespace {

using Tokens = std::vector<std::string>;

std::string shown_line(std::string_view line) {
  constexpr size_t kLongestLine = 240;
  std::string expanded;
  for (const char letter : line.substr(0, kLongestLine)) {
    expanded.append(letter == '\t' ? 8 - expanded.size() % 8 : 1, letter == '\t' ? ' ' : letter);
  }
  return printable(expanded);
}

bool is_in_word(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

// The length of the comment, literal, word or sign that `text` starts with.
size_t token_length(std::string_view text) {
  if (text.starts_with("//")) return text.find('\n');
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size()) + 2;
  size_t end = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (end < text.size() && text[end] != text[0] && text[end] != '\n') {
      end += text[end] == '\\' ? 2 : 1;
    }
    return end + 1;
  }
  while (is_in_word(text[0]) && end < text.size() && is_in_word(text[end])) ++end;
  return end;
}

// Without white space and comments.
Tokens tokens_of(std::span<const std::string> lines) {
  std::string text;
  for (const std::string& line : lines) text.append(line).append("\n");
  Tokens tokens;
  for (std::string_view rest = trim(text); !rest.empty();) {
    const std::string_view token = rest.substr(0, token_length(rest));
    if (!token.starts_with("//") && !token.starts_with("/*")) tokens.emplace_back(token);
    rest = trim(rest.substr(token.size()));
  }
  return tokens;
}

// Whether a function, from its head on, calls one of `names` as a statement of its outermost block
// with no way around it.
bool always_calls(const Tokens& tokens, std::span<const std::string_view> names) {
  constexpr std::array kDetours = {"return", "goto", "throw", "longjmp", "siglongjmp"};
  int depth = 0;
  bool starts_statement = false;
  for (const std::string& token : tokens) {
    if (std::ranges::find(kDetours, token) != kDetours.end()) return false;
    if (depth == 1 && starts_statement && std::ranges::find(names, token) != names.end()) {
      return true;
    }
    depth += static_cast<int>(token == "{") - static_cast<int>(token == "}");
    if (token != "std" && token != ":") {
      starts_statement = token == ";" || token == "{" || token == "}" || token == "endif";
    }
  }
  return false;
}

}  // namespace

bool is_source_file(const std::filesystem::path& path) {
  constexpr std::array<std::string_view, 16> kExtensions = {
      ".c",   ".cc",  ".cpp", ".cxx", ".c++", ".h", ".hh", ".hpp",
      ".hxx", ".inc", ".inl", ".ipp", ".tcc", ".l", ".y",  ".m"};
  std::error_code absent;
  const std::filesystem::path real = std::filesystem::canonical(path, absent);
  const std::string extension = to_lower(real.extension().native());
  return std::filesystem::is_regular_file(real, absent) &&
         std::find(kExtensions.begin(), kExtensions.end(), extension) != kExtensions.end();
}

std::vector<std::string> source_lines(const std::filesystem::path& path) {
  constexpr size_t kLargestSource = 32 << 20;
  std::vector<std::string> lines;
  try {
    const std::string text = decode_text(read_file(path, kLargestSource));
    for (const std::string_view line : split_lines(text)) lines.push_back(shown_line(line));
  } catch (const Error&) {
    lines.clear();
  }
  return lines;
}

std::filesystem::path repository_around(const std::filesystem::path& folder) {
  std::error_code absent;
  for (std::filesystem::path above = weakly_canonical(folder, absent); above.has_relative_path();
       above = above.parent_path()) {
    if (exists(above / ".git", absent)) return above;
  }
  return {};
}

std::optional<std::string> path_below(const std::filesystem::path& root,
                                      const std::filesystem::path& path) {
  if (root.empty() || path.empty()) return std::nullopt;
  std::error_code absent;
  const std::filesystem::path below = relative(absolute(path), absolute(root), absent);
  if (below.empty() || *below.begin() == "..") return std::nullopt;
  return below.string();
}

const std::vector<std::string>& Sources::lines_of(const std::string& file) {
  const auto [entry, is_new] = files_.try_emplace(file);
  if (is_new && is_source_file(file)) entry->second = source_lines(file);
  return entry->second;
}

std::vector<SourceLine> Sources::lines_around(const Frame& frame) {
  constexpr uint64_t kContext = 4;
  const std::vector<std::string>& lines = lines_of(frame.file);
  if (frame.line == 0 || frame.line > lines.size()) return {};
  std::vector<SourceLine> shown;
  const uint64_t last = std::min<uint64_t>(frame.line + kContext, lines.size());
  for (uint64_t number = std::max(frame.line, kContext + 1) - kContext; number <= last; ++number) {
    shown.push_back({number, lines[number - 1]});
  }
  return shown;
}

std::string Sources::anchor(const Frame& frame) {
  if (frame.line == 0) return "";
  const std::span lines = lines_of(frame.file);
  if (frame.line > lines.size()) return std::to_string(frame.line - frame.function_line);
  const Tokens own = tokens_of(lines.subspan(frame.line - 1, 1));
  size_t earlier = 0;
  for (uint64_t number = std::max<uint64_t>(frame.function_line, 1); number < frame.line;
       ++number) {
    // Most lines are ruled out without being taken apart.
    if (!own.empty() && trim(lines[number - 1]).starts_with(own.front())) {
      earlier += static_cast<size_t>(tokens_of(lines.subspan(number - 1, 1)) == own);
    }
  }
  std::string text = std::to_string(earlier);
  for (const std::string& token : own) text.append(" ").append(token);
  return text;
}

bool Sources::only_gives_up(const Frame& frame, std::string_view callee, const Frame& caller) {
  constexpr uint64_t kLongestHelper = 40;  // In lines.
  const std::span lines = lines_of(frame.file);
  const uint64_t start = frame.function_line;
  if (start == 0 || frame.line > lines.size() || frame.line - start > kLongestHelper) return false;
  const Tokens tokens = tokens_of(lines.subspan(start - 1, frame.line - start + 1));
  const std::array<std::string_view, 7> ends = {
      callee, "abort", "exit", "raise", "terminate", "__builtin_trap", "__builtin_debugtrap"};
  if (!always_calls(tokens, ends)) return false;

  if (caller.file != frame.file || caller.line == 0 || caller.line > lines.size()) return true;
  const std::string name = bare_name(frame.function);
  const auto has_name = [&](const std::string& line) { return line.find(name) != line.npos; };
  return !has_name(lines[caller.line - 1]) || std::ranges::count_if(lines, has_name) > 2;
}

}  // namespace adarare::triage
