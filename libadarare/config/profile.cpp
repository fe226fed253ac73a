#include "libadarare/config/profile.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/installation.h"
#include "libadarare/support/text.h"

namespace adarare::config {
namespace {

constexpr size_t kLargestProfile = 1 << 20;

bool is_blank(char c) { return c == ' ' || c == '\t'; }

bool is_variable_name(std::string_view name) {
  return !name.empty() && std::all_of(name.begin(), name.end(), [](char c) {
    return c == '_' || (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
  });
}

// What follows the `=`, without its quotes, a comment or a closing semicolon.
std::string unquoted_value(std::string_view text, const std::string& place) {
  std::string value;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '#' && i > 0 && is_blank(text[i - 1])) break;
    if (c != '"' && c != '\'') {
      value += c;
      continue;
    }
    const size_t close = text.find(c, i + 1);
    if (close == std::string_view::npos) {
      throw Error("{}: the quote is not closed. End the value with {} on the same line.", place, c);
    }
    value += text.substr(i + 1, close - i - 1);
    i = close;
  }
  std::string_view trimmed = trim(value);
  if (trimmed.ends_with(';')) trimmed.remove_suffix(1);
  return std::string(trim(trimmed));
}

}  // namespace

std::vector<Assignment> parse_profile(std::string_view contents, std::string_view file) {
  const std::string text = decode_text(contents);
  if (text.find('\0') != std::string::npos) {
    throw Error("{} is not a text file. Save the profile as UTF-8.", file);
  }
  std::vector<Assignment> assignments;
  int number = 0;
  for (std::string_view line : split_lines(text)) {
    std::string place = fmt::format("{}:{}", file, ++number);
    line = trim(line);
    if (line.empty() || line.starts_with('#')) continue;
    if (line.starts_with("export ") || line.starts_with("export\t")) {
      line = trim(line.substr(std::string_view("export").size()));
      if (is_variable_name(line)) continue;
    }
    const size_t equals = line.find('=');
    const std::string_view name = trim(line.substr(0, equals));
    if (equals == std::string_view::npos || !is_variable_name(name)) {
      throw Error("{}: cannot read \"{:.60}\". Write NAME=value, or start a comment with #.", place,
                  line);
    }
    std::string value = unquoted_value(line.substr(equals + 1), place);
    assignments.push_back({std::string(name), std::move(value), std::move(place)});
  }
  return assignments;
}

std::vector<std::string> profile_names(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
    if (entry.path().extension() == ".env") names.push_back(entry.path().stem());
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::vector<Assignment> read_profile(std::string_view name_or_path,
                                     const std::filesystem::path& folder) {
  const std::vector<std::string> names = profile_names(folder);
  std::filesystem::path file = name_or_path;
  std::error_code unreadable;
  if (std::binary_search(names.begin(), names.end(), name_or_path)) {
    file = folder / fmt::format("{}.env", name_or_path);
  } else if (name_or_path == "default" && !std::filesystem::exists(file, unreadable)) {
    throw Error(
        "ADARARE_PROFILE=default: there is no {}. Keep AdaRare's lib/ and share/ folders together, "
        "or set ADARARE_PROFILE to the path of a profile.",
        (folder / "default.env").string());
  } else if (!std::filesystem::exists(file, unreadable) ||
             std::filesystem::is_directory(file, unreadable)) {
    throw Error("ADARARE_PROFILE={} names no profile. Use the path of a file, or one of {}.",
                name_or_path, fmt::join(names, ", "));
  }
  // The launcher and the library each read it, and the second would find it empty.
  if (std::filesystem::is_fifo(file, unreadable)) {
    throw Error("ADARARE_PROFILE={} is a pipe. Save the profile as a file.", name_or_path);
  }
  return parse_profile(read_file(file, kLargestProfile), file.string());
}

std::filesystem::path installed_profiles() {
  return installation_root() / "share/adarare/profiles";
}

}  // namespace adarare::config
