#include "libadarare/schedule/aimed_lines.h"

#include <algorithm>
#include <map>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/text.h"

namespace adarare::schedule {
namespace {

constexpr std::string_view kAimFormatKey = "FORMAT=";
constexpr uint32_t kAimFormat = 1;
constexpr size_t kLargestAimFile = 64 << 20;

std::optional<AimedLines> parse_aimed_lines(std::string_view text) {
  const size_t colon = text.rfind(':');
  if (colon == 0 || colon == std::string_view::npos) return std::nullopt;
  const std::vector<std::string_view> ends = split(text.substr(colon + 1), '-');
  const auto first = parse_number<uint32_t>(trim(ends.front()));
  const auto last = parse_number<uint32_t>(trim(ends.back()));
  if (ends.size() > 2 || !first || !last || *first > *last) return std::nullopt;
  return AimedLines{std::filesystem::path(trim(text.substr(0, colon))).lexically_normal(), *first,
                    *last};
}

}  // namespace

std::vector<AimedLines> read_aimed_lines(const std::filesystem::path& file) {
  const std::string text = decode_text(read_file(file, kLargestAimFile));
  std::vector<AimedLines> all;
  size_t number = 0;
  for (std::string_view line : split_lines(text)) {
    ++number;
    line = trim(line);
    if (line.empty() || line.starts_with('#')) continue;
    if (line.starts_with(kAimFormatKey)) {
      if (parse_number<uint32_t>(line.substr(kAimFormatKey.size())) == kAimFormat) continue;
      throw Error("{} has a format that this AdaRare does not read. Upgrade AdaRare.",
                  printable(file.native()));
    }
    const std::optional<AimedLines> lines = parse_aimed_lines(line);
    if (!lines) {
      throw Error(
          "{}:{}: {} takes lines such as src/a.c:12 or src/a.c:12-20. Give a patch to "
          "--diff instead.",
          printable(file.native()), number, kAimSetting);
    }
    all.push_back(*lines);
  }
  return all;
}

void write_aimed_lines(const std::filesystem::path& file, std::span<const AimedLines> lines) {
  std::string text = fmt::format("{}{}\n", kAimFormatKey, kAimFormat);
  for (const AimedLines& each : lines) {
    if (each.path.find_first_of("\r\n") != std::string::npos) continue;
    text += fmt::format("{}:{}-{}\n", each.path, each.first, each.last);
  }
  replace_file(file, text);
}

std::vector<binary::LineTable::Spot> find_spots(const binary::LineTable& table,
                                                std::span<const AimedLines> lines) {
  std::multimap<std::string_view, uint32_t> by_ending;
  for (uint32_t file = 0; file < table.files().size(); ++file) {
    const std::string_view path = table.files()[file];
    for (size_t start = 0; start < path.size(); ++start) {
      if (start == 0 || path[start - 1] == '/') by_ending.emplace(path.substr(start), file);
    }
  }
  std::vector<binary::LineTable::Spot> spots;
  for (const AimedLines& each : lines) {
    for (auto [file, end] = by_ending.equal_range(each.path); file != end; ++file) {
      const auto found = table.spots(file->second, each.first, each.last);
      spots.insert(spots.end(), found.begin(), found.end());
    }
  }
  std::sort(spots.begin(), spots.end());
  spots.erase(std::unique(spots.begin(), spots.end()), spots.end());
  return spots;
}

}  // namespace adarare::schedule
