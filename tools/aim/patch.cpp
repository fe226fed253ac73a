#include <algorithm>
#include <optional>
#include <set>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/text.h"
#include "tools/aim/change.h"

namespace adarare::aim {
namespace {

constexpr std::string_view kNoFile = "/dev/null";

bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Git and GNU diff quote an unusual name as C does. A tab ends any other, and a date may follow.
std::string file_name(std::string_view text) {
  if (!consume(text, "\"")) return std::string(trim(text.substr(0, text.find('\t'))));
  constexpr std::string_view kEscapes = "abtnvfr";
  std::string name;
  for (size_t at = 0; at < text.size() && text[at] != '"'; ++at) {
    if (text[at] != '\\' || ++at == text.size()) {
      name += text[std::min(at, text.size() - 1)];
    } else if (text[at] >= '0' && text[at] <= '3' && at + 2 < text.size()) {
      name +=
          static_cast<char>((text[at] - '0') * 64 + (text[at + 1] - '0') * 8 + text[at + 2] - '0');
      at += 2;
    } else {
      const size_t escape = kEscapes.find(text[at]);
      name += escape == std::string_view::npos ? text[at] : static_cast<char>('\a' + escape);
    }
  }
  return name;
}

// `other` is the name on the patch's other side. A folder may really be called a or b, so the
// prefix goes only if the two differ in it.
std::string without_prefix(const std::string& name, const std::string& other) {
  const bool has_prefix = name.size() > 2 && name[1] == '/' &&
                          std::string_view("abciow12").find(name[0]) != std::string_view::npos;
  return has_prefix && !other.starts_with(name.substr(0, 2)) ? name.substr(2) : name;
}

class PatchParser {
 public:
  // A lone CR within a line of the source does not end that line.
  PatchParser(std::string_view text, const std::string& name)
      : name_(printable(name)),
        lines_(split(text, text.find('\n') == std::string_view::npos ? '\r' : '\n')) {
    if (lines_.back().empty()) lines_.pop_back();
    for (std::string_view& line : lines_) {
      while (line.ends_with('\r')) line.remove_suffix(1);
    }
  }

  std::vector<ChangedFile> parse() && {
    while (next_ < lines_.size()) take_line(lines_[next_++]);
    const bool is_blank = std::ranges::all_of(lines_, [](auto line) { return trim(line).empty(); });
    if (!has_header_ && !is_blank) {
      throw Error("{} is not a unified diff. Make one with `git diff` or `diff -u`.", name_);
    }
    drop_change_of_mode();
    std::set<std::filesystem::path> seen;
    for (ChangedFile& file : files_) {
      file.path = file.path.lexically_normal();
      if (file.is_deleted || seen.insert(file.path).second) continue;
      throw Error("{} changes {} more than once. Give one diff of the whole series, or a revision.",
                  name_, printable(file.path.native()));
    }
    return std::move(files_);
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    throw Error("{}:{}: {}. Make the patch again with `git diff` or `diff -u`.", name_, next_,
                cause);
  }

  void start_file(const std::string& path) {
    drop_change_of_mode();
    files_.push_back({.path = path});
    has_header_ = true;
  }

  void drop_change_of_mode() {
    if (std::exchange(is_only_mode_, false)) files_.pop_back();
  }

  // Whatever is neither a header nor a hunk is a comment, such as a commit's message.
  void take_line(std::string_view line) {
    if (consume(line, "diff --git ")) {
      // Unless the file was renamed, and then more follows, the two names are as long as each
      // other.
      line = trim(line);
      const size_t half = line.size() / 2;
      start_file(
          without_prefix(file_name(trim(line.substr(half))), file_name(line.substr(0, half))));
      is_in_git_header_ = true;
    } else if (line.starts_with("diff --cc ") || line.starts_with("@@@ ")) {
      refuse("this is the combined diff of a merge");
    } else if (line.starts_with("--- ") && next_ < lines_.size() &&
               lines_[next_].starts_with("+++ ")) {
      take_names(file_name(line.substr(4)), file_name(lines_[next_++].substr(4)));
    } else if (line.starts_with("@@ -")) {
      take_hunk(line);
    } else if (is_in_git_header_) {
      take_git_header(line);
    } else if (consume(line, "Binary files ") && line.ends_with(" differ")) {
      line.remove_suffix(std::string_view(" differ").size());
      start_file(file_name(line.substr(std::min(line.rfind(" and "), line.size() - 5) + 5)));
    } else if (consume(line, "Only in ") && line.find(": ") != std::string_view::npos) {
      const size_t colon = line.find(": ");
      start_file(fmt::format("{}/{}", line.substr(0, colon), line.substr(colon + 2)));
    }
  }

  void take_git_header(std::string_view line) {
    if (line.starts_with("old mode ") || line.starts_with("new mode ")) {
      is_only_mode_ = true;
    } else if (consume(line, "rename to ") || consume(line, "copy to ")) {
      files_.back().path = file_name(line);
      is_only_mode_ = false;
    } else if (line.starts_with("deleted file ")) {
      files_.back().is_deleted = true;
    } else if (line.starts_with("index ")) {
      is_only_mode_ = false;
    }
  }

  void take_names(const std::string& before, const std::string& after) {
    if (!std::exchange(is_in_git_header_, false)) start_file("");
    is_only_mode_ = false;
    ChangedFile& file = files_.back();
    file.is_deleted = after == kNoFile;
    // Git's header has told which prefix there is, and a new file's names do not.
    if (!file.path.empty() && (before == kNoFile || after == kNoFile)) return;
    file.path = file.is_deleted ? without_prefix(before, after) : without_prefix(after, before);
  }

  // "12,3", or "12" for one line.
  std::pair<uint32_t, uint32_t> take_range(std::string_view text) const {
    constexpr uint32_t kMostLines = 1U << 30;
    const std::vector<std::string_view> parts = split(text, ',');
    const auto start = parse_number<uint32_t>(parts[0]);
    const auto count = parts.size() == 1 ? 1 : parse_number<uint32_t>(parts[1]);
    if (!start || !count || *start > kMostLines) refuse("the hunk's header is damaged");
    return {*start, *count};
  }

  void take_hunk(std::string_view header) {
    const std::vector<std::string_view> words = split(header, ' ');
    if (files_.empty()) refuse("a hunk comes before any file's name");
    if (words.size() < 4 || !words[2].starts_with('+')) refuse("the hunk's header is damaged");
    uint32_t old_left = take_range(words[1].substr(1)).second;
    auto [number, new_left] = take_range(words[2].substr(1));
    // An empty side is given by the line before it.
    if (new_left == 0 || number == 0) ++number;
    std::vector<Edit>& edits = files_.back().edits;
    for (bool is_in_edit = false; old_left > 0 || new_left > 0;) {
      if (next_ == lines_.size()) refuse("the last hunk is cut short");
      const std::string_view line = lines_[next_++];
      const char sign = line.empty() ? ' ' : line.front();  // An editor may strip the space.
      if (sign == '\\') continue;
      const bool is_old = sign == ' ' || sign == '-';
      const bool is_new = sign == ' ' || sign == '+';
      if ((!is_old && !is_new) || (is_old && old_left-- == 0) || (is_new && new_left-- == 0)) {
        refuse("the hunk has other lines than its header says");
      }
      if (!std::exchange(is_in_edit, sign != ' ') && sign != ' ') edits.push_back({.line = number});
      if (sign != ' ')
        (is_new ? edits.back().added : edits.back().removed).emplace_back(line.substr(1));
      if (is_new) ++number;
    }
  }

  std::string name_;
  std::vector<std::string_view> lines_;
  size_t next_ = 0;
  std::vector<ChangedFile> files_;
  bool has_header_ = false;
  bool is_in_git_header_ = false;
  bool is_only_mode_ = false;  // of the last file, so far
};

}  // namespace

std::vector<ChangedFile> parse_patch(std::string_view text, const std::string& name) {
  const std::string decoded = decode_text(text);
  return PatchParser(decoded, name).parse();
}

}  // namespace adarare::aim
