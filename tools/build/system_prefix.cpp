#include "tools/build/system_prefix.h"

#include <unistd.h>

#include <regex>

#include "libadarare/support/files.h"
#include "libadarare/support/text.h"
#include "tools/build/file_kind.h"

namespace adarare::build {
namespace {

constexpr const char* kSystemPrefix = "/usr/local";
constexpr size_t kMostScriptBytes = 1 << 20;
constexpr size_t kMostCommandBytes = 1000;  // std::regex recurses for each

std::string text_of(const std::vector<std::string>& command) {
  std::string words;
  std::string scripts;
  for (const std::string& word : command) {
    const bool is_script = is_plain_file(word) && (words.empty() || word.ends_with(".sh"));
    if (is_script && !is_compiled(word)) scripts += decode_text(read_tail(word, kMostScriptBytes));
    words += word + ' ';
  }
  return words + '\n' + scripts;
}

}  // namespace

SystemPrefix::SystemPrefix() { take_changes(); }

bool SystemPrefix::is_at_risk_from(const std::vector<std::string>& command) {
  if (access(kSystemPrefix, W_OK) != 0) return false;
  const std::regex installs(R"(\b(make|ninja|cmake|meson)\b[^;&|]*[ -]install)", std::regex::icase);
  const std::regex chooses(R"((prefix|destdir)(:PATH)?(=| +)(?!["']?/usr))", std::regex::icase);
  const std::string text = text_of(command);
  int unplaced = 0;
  for (const std::string_view whole : split_lines(text)) {
    const std::string line(trim(whole).substr(0, kMostCommandBytes));
    if (line.starts_with('#')) continue;
    if (std::regex_search(line, installs)) ++unplaced;
    if (std::regex_search(line, chooses)) --unplaced;
  }
  return unplaced > 0;
}

std::vector<std::string> SystemPrefix::take_changes() {
  std::vector<std::string> changed;
  for (const char* folder : {"bin", "include", "lib"}) {
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(
             std::filesystem::path(kSystemPrefix) / folder, absent)) {
      const auto written = entry.last_write_time(absent);
      const auto [known, is_new] = entries_.try_emplace(entry.path(), written);
      if (is_new || std::exchange(known->second, written) != written) {
        changed.push_back(entry.path());
      }
    }
  }
  return changed;
}

}  // namespace adarare::build
