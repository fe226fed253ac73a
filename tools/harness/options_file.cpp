#include "tools/harness/options_file.h"

#include <ini.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/text.h"

namespace adarare::harness {
namespace {

struct Entry {
  std::string section;  // These two are in lower case, as ClusterFuzz reads keys.
  std::string key;
  std::string value;
  size_t line = 0;
};

// inih would split a long line, and take an indented one for more of the value above. So it gets
// the lines trimmed, without comments, and one at a time.
struct IniSource {
  std::vector<std::string_view> lines;
  size_t taken = 0;
  bool is_too_long = false;
  std::vector<Entry> entries;
};

char* next_ini_line(char* buffer, int room, void* data) {
  IniSource& source = *static_cast<IniSource*>(data);
  if (source.taken == source.lines.size()) return nullptr;
  std::string_view line = trim(source.lines[source.taken++]);
  if (line.starts_with('#') || line.starts_with(';')) line = {};
  source.is_too_long = line.size() + 3 > static_cast<size_t>(room);
  if (source.is_too_long) return nullptr;
  *std::copy(line.begin(), line.end(), buffer) = '\0';
  return buffer;
}

int take_ini_entry(void* data, const char* section, const char* key, const char* value) {
  IniSource& source = *static_cast<IniSource*>(data);
  if (key == nullptr || value == nullptr || *section == '\0' || *key == '\0') return 0;
  Entry entry = {to_lower(trim(section)), to_lower(key), value, source.taken};
  std::erase_if(source.entries, [&](const Entry& earlier) {
    return earlier.key == entry.key && earlier.section == entry.section;
  });
  source.entries.push_back(std::move(entry));
  return 1;
}

std::vector<Entry> read_entries(std::string_view bytes, const std::string& name) {
  const std::string text = decode_text(bytes);
  if (text.find('\0') != std::string::npos) {
    throw Error("{} is not text. Save it as UTF-8.", name);
  }
  IniSource source = {.lines = split_lines(text)};
  if (const int line = ini_parse_stream(next_ini_line, &source, take_ini_entry, &source)) {
    throw Error("{}:{}: cannot read this line. Write key = value, below a line like [libfuzzer].",
                name, line);
  }
  if (source.is_too_long) {
    throw Error("{}:{}: the line is too long. Keep it to {} bytes.", name, source.taken,
                INI_MAX_LINE - 3);
  }
  return std::move(source.entries);
}

bool is_identifier(std::string_view name) {
  const auto is_allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return std::ranges::all_of(name, is_allowed) && (name[0] < '0' || name[0] > '9');
}

std::string in_capitals(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::toupper(letter & 0xff));
  return text;
}

// Each take_*() returns whether the entry has an effect.
class OptionsReader {
 public:
  explicit OptionsReader(const std::filesystem::path& file)
      : folder_(file.parent_path()), name_(printable(file.native())) {}

  OptionsFile read(std::string_view bytes) && {
    for (const Entry& entry : read_entries(bytes, name_)) {
      if (!take(entry)) options_.unused.push_back(fmt::format("[{}] {}", entry.section, entry.key));
    }
    return std::move(options_);
  }

 private:
  bool take(const Entry& entry) {
    const std::string& section = entry.section;
    if (section == "libfuzzer") return take_libfuzzer(entry);
    if (section == "env") return take_variable(entry);
    return (section == "asan" || section == "ubsan" || section == "msan") && take_sanitizer(entry);
  }

  bool take_libfuzzer(const Entry& entry) {
    const std::string& key = entry.key;
    if (key == "dict" && !entry.value.empty()) {
      options_.dictionary = folder_ / entry.value;
    } else if (key == "max_len") {
      if (const int64_t bytes = number(entry); bytes > 0) options_.max_len = bytes;
    } else if (key == "timeout" && number(entry) > 0) {
      options_.timeout_s = number(entry);
    } else if (key == "rss_limit_mb") {
      options_.rss_limit_mb = number(entry);
    } else if (key == "detect_leaks" && entry.value == "0") {
      return take_sanitizer({"asan", key, entry.value, entry.line});
    } else {
      return key == "close_fd_mask";  // No engine keeps what the target prints.
    }
    return true;
  }

  bool take_sanitizer(const Entry& entry) {
    // With other values a fault would end unseen, or its report could not be read.
    constexpr std::array kOurs = {"abort_on_error", "exit_code", "exitcode", "halt_on_error",
                                  "help",           "log_path",  "symbolize"};
    if (std::ranges::find(kOurs, entry.key) != kOurs.end()) return false;
    if (!is_identifier(entry.key) || entry.value.empty()) return false;
    // A sanitizer would look beside the running program, which for a twin is somewhere else.
    std::string value = entry.value;
    const bool is_quoted = value.size() > 1 && (value[0] == '"' || value[0] == '\'') &&
                           value.find(value[0], 1) == value.size() - 1;
    if (is_quoted) value = value.substr(1, value.size() - 2);
    if (entry.key == "suppressions") value = folder_ / value;
    if (value.find_first_of(" \t,:'\"") != std::string::npos) {
      const char quote = value.find('"') == std::string::npos ? '"' : '\'';
      if (value.find(quote) != std::string::npos) return false;
      value = quote + value + quote;
    }
    std::string& list = options_.sanitizers[in_capitals(entry.section) + "_OPTIONS"];
    list += fmt::format("{}{}={}", list.empty() ? "" : ":", entry.key, value);
    return true;
  }

  // The variables reach the fuzzers too, so those that would steer one are left out.
  bool take_variable(const Entry& entry) {
    constexpr std::array kPrefixes = {"_", "AFL_", "ADARARE_", "LD_"};
    const std::string name = in_capitals(entry.key);
    const bool steers =
        name == "PATH" || name.ends_with("SAN_OPTIONS") ||
        std::ranges::any_of(kPrefixes, [&](const char* start) { return name.starts_with(start); });
    if (steers && name != "AFL_DRIVER_DONT_DEFER") return false;
    if (!is_identifier(name) || entry.value.empty()) return false;
    options_.environment[name] = entry.value;
    return true;
  }

  // ClusterFuzz draws random(LEAST, MOST) anew for each run, so the harness must bear MOST.
  int64_t number(const Entry& entry) const {
    std::string_view text = entry.value;
    if (text.starts_with("random(") && text.ends_with(')')) {
      text.remove_suffix(1);
      text = trim(split(text, ',').back());
    }
    if (const auto value = parse_number<uint32_t>(text)) return *value;
    throw Error("{}:{}: {} is '{}'. Give a whole number from 0 to {}.", name_, entry.line,
                entry.key, printable(entry.value), UINT32_MAX);
  }

  std::filesystem::path folder_;
  std::string name_;
  OptionsFile options_;
};

}  // namespace

OptionsFile parse_options(std::string_view bytes, const std::filesystem::path& file) {
  return OptionsReader(file).read(bytes);
}

}  // namespace adarare::harness
