#include "tools/results/gate/baseline.h"

#include <algorithm>

#include "libadarare/support/display.h"
#include "libadarare/support/files.h"
#include "libadarare/support/text.h"

namespace adarare::gate {
namespace {

constexpr size_t kIdLength = 12;
constexpr size_t kLargestBaseline = 4 << 20;
constexpr std::string_view kFormatLine = "format=1";  // Optional.
constexpr std::string_view kBackMark = "back:";

// Empty for a comment or a blank line.
std::string first_word(std::string_view line) {
  line = trim(line);
  // Copying from a web page can turn a space into U+00A0.
  return to_lower(line.substr(0, std::min(line.find_first_of(" \t#"), line.find("\u00a0"))));
}

std::vector<std::string> ids_of(const triage::Bug& bug) {
  std::vector<std::string> ids = bug.earlier_ids;
  ids.insert(ids.end(), {bug.id, bug.failure.id});
  return ids;
}

}  // namespace

Baseline::Baseline(const std::filesystem::path& file) : lines_() {
  std::error_code absent;
  if (!exists(file, absent)) {
    throw Error("there is no baseline {}. Create it, even empty, or leave --baseline out.",
                printable(file.native()));
  }
  const std::string text = decode_text(read_file(file, kLargestBaseline));
  if (text.find("\r\n") != std::string::npos) line_end_ = "\r\n";
  for (const std::string_view line : split_lines(text)) {
    lines_.emplace_back(line);
    if (trim(line).empty() || trim(line).starts_with('#')) continue;
    const std::string id = first_word(line);
    if (id == kFormatLine) continue;
    if (id.starts_with("format=")) {
      throw Error("{} is for a newer AdaRare. Use that release.", printable(file.native()));
    }
    if (id.size() != kIdLength || id.find_first_not_of("0123456789abcdef") != std::string::npos) {
      constexpr size_t kShown = 40;
      throw Error(
          "{}:{}: `{}` does not start with a bug's id, which is {} hexadecimal digits. Start a "
          "comment with #.",
          printable(file.native()), lines_.size(), printable(trim(line).substr(0, kShown)),
          kIdLength);
    }
    may_be_back_[id] |= first_word(trim(line).substr(kIdLength)) == kBackMark;
  }
}

bool Baseline::names(const triage::Bug& bug) const {
  return std::ranges::any_of(ids_of(bug),
                             [&](const std::string& id) { return may_be_back_.contains(id); });
}

bool Baseline::accepts(const triage::Bug& bug) const {
  return std::ranges::any_of(ids_of(bug), [&](const std::string& id) {
    return may_be_back_.contains(id) && (bug.state != triage::State::kBack || may_be_back_.at(id));
  });
}

// In the order of the ids, so that two branches seldom add at the same place.
void Baseline::add(const triage::Bug& bug) {
  const std::string line = baseline_line(bug);
  const std::string id = first_word(line);
  may_be_back_[id] = bug.state == triage::State::kBack;
  if (const auto own = std::ranges::find(lines_, id, first_word); own != lines_.end()) {
    *own = fmt::format("{} {}{}", id, kBackMark, trim(*own).substr(kIdLength));
    return;
  }
  auto place = std::ranges::find_if(lines_, [&](const std::string& other) {
    return first_word(other) > id && first_word(other) != kFormatLine;
  });
  // A comment stays with the line below it, unless it opens the file.
  auto top = place;
  while (top != lines_.begin() && trim(top[-1]).starts_with('#')) --top;
  if (place != lines_.end() && top != lines_.begin()) place = top;
  lines_.insert(place, line);
}

void Baseline::write(const std::filesystem::path& file) const {
  std::string text;
  for (const std::string& line : lines_) text += line + line_end_;
  replace_file(weakly_canonical(file), text);
}

// The failure's id is the one that a run without the stored bugs would give.
std::string baseline_line(const triage::Bug& bug) {
  const triage::Failure& failure = bug.failure;
  std::string line = failure.id + ' ';
  if (bug.state == triage::State::kBack) line.append(kBackMark).append(" ");
  line += failure.fault;
  if (failure.stack.empty()) return line;
  const triage::Frame& place = failure.stack.front();
  line += " in " + triage::bare_name(place.function);
  if (place.file.empty()) return line;
  return fmt::format("{} ({})", line, std::filesystem::path(place.file).filename().string());
}

}  // namespace adarare::gate
