#include "tools/aim/sources.h"

#include <algorithm>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/text.h"

namespace adarare::aim {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLargestSource = 64 << 20;

// In names.
size_t common_ending(const fs::path& a, const fs::path& b) {
  size_t count = 0;
  for (auto x = a.end(), y = b.end(); x != a.begin() && y != b.begin() && *--x == *--y;) ++count;
  return count;
}

bool is_listed(std::string_view word, std::string_view list) {
  const std::vector<std::string_view> words = split(list, ' ');
  return std::ranges::find(words, word) != words.end();
}

std::string joined(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

// To open or close a comment changes the code on lines that stay as they are.
bool is_only_comment(const std::string& text, bool starts_in_comment) {
  if (starts_in_comment) return text.find("*/") == std::string::npos;
  const Outline outline(text);
  return outline.lines_with_tokens.empty() && !outline.ends_in_comment;
}

// Whether removed text may have lain outside the function in which the edit now lies.
bool may_reach_beyond(const std::string& removed, const Edit& edit, const Definition& around) {
  const Outline outline(removed);
  const auto is_macro = [](const Definition& each) {
    return each.kind == Definition::Kind::kMacro;
  };
  const bool is_at_border =
      edit.line <= around.first || edit.line + edit.added.size() > around.last;
  return std::ranges::any_of(outline.definitions, is_macro) ||
         (is_at_border && edit.removed.size() > edit.added.size());
}

void add_lines(const Edit& edit, const Outline* outline, std::vector<ChangedLine>& lines) {
  const bool is_in_comment = outline != nullptr && outline->lines_in_comments.contains(edit.line);
  const std::string removed = joined(edit.removed);
  const bool has_removed_code = !is_only_comment(removed, is_in_comment);
  const bool has_added_code = !is_only_comment(joined(edit.added), is_in_comment);
  if (!has_removed_code && !has_added_code) return;

  const size_t before = lines.size();
  const auto end = static_cast<uint32_t>(edit.line + edit.added.size());
  for (uint32_t line = edit.line; line < end && has_added_code; ++line) {
    if (outline == nullptr) {
      if (!trim(edit.added[line - edit.line]).empty()) lines.push_back({line});
    } else if (outline->lines_with_tokens.contains(line)) {
      lines.push_back({line, false, outline->definition_at(line, line)});
    }
  }
  if (lines.size() == before) {
    lines.push_back(
        {end, true, outline != nullptr ? outline->definition_at(edit.line - 1, end) : nullptr});
  }
  const Definition* around = lines.back().definition;
  if (has_removed_code && around != nullptr && around->kind == Definition::Kind::kFunction &&
      may_reach_beyond(removed, edit, *around)) {
    lines.push_back({edit.line, true});
  }
}

}  // namespace

const fs::path& Sources::locate(const fs::path& path) {
  const auto [known, is_new] = places_.try_emplace(path);
  if (!is_new) return known->second;
  const std::string text = path.relative_path();
  for (size_t start = 0; start < text.size();
       start = std::min(text.find('/', start), text.size()) + 1) {
    const fs::path place = (root_ / text.substr(start)).lexically_normal();
    if (is_plain_file(place)) return known->second = place;
  }
  if (path.is_absolute() && is_plain_file(path)) known->second = path;
  return known->second;
}

const Source* Sources::read(const fs::path& path) {
  const auto [known, is_new] = sources_.try_emplace(locate(path));
  if (is_new && !known->first.empty()) {
    try {
      known->second =
          std::make_unique<Source>(decode_text(read_file(known->first, kLargestSource)));
    } catch (const Error&) {
      return nullptr;
    }
  }
  return known->second.get();
}

// A namesake in another folder of the tree is not the changed file.
std::vector<uint32_t> Sources::match(const fs::path& changed, const binary::LineTable& table) {
  std::vector<uint32_t> best;
  size_t longest = 1;
  const std::string name = changed.filename();
  for (uint32_t index = 0; index < table.files().size(); ++index) {
    if (!table.files()[index].ends_with(name)) continue;
    const fs::path file = table.files()[index];
    const size_t length = common_ending(file, changed);
    if (length < longest) continue;
    const fs::path& ours = locate(changed);
    const fs::path& theirs = locate(file);
    std::error_code absent;
    const bool is_namesake = !ours.empty() && !theirs.empty() &&
                             !equivalent(ours, theirs, absent) &&
                             common_ending(file, theirs) > length;
    // The target may have been built in a copy that is still there.
    const bool is_copy = is_namesake && read(ours) != nullptr && read(theirs) != nullptr &&
                         read(ours)->text == read(theirs)->text;
    if (is_namesake && !is_copy) continue;
    if (std::exchange(longest, length) < length) best.clear();
    best.push_back(index);
  }
  return best;
}

FileKind kind_of(const fs::path& path) {
  const std::string extension = to_lower(path.extension().native());
  if (is_listed(extension, ".c .cc .cpp .cxx .c++")) return FileKind::kUnit;
  if (is_listed(extension, ".h .hh .hpp .hxx .h++ .inl .ipp .tcc")) return FileKind::kHeader;
  const bool is_notice = is_listed(extension, " .txt") &&
                         is_listed(to_lower(path.stem().native()),
                                   "authors changelog changes contributing copying license licence "
                                   "news notice readme thanks todo .gitignore .mailmap");
  return is_notice || is_listed(extension, ".md .rst .adoc .texi .pod") ? FileKind::kDocument
                                                                        : FileKind::kOther;
}

bool is_applied(const ChangedFile& file, const Source& source) {
  const std::vector<std::string_view> lines = split(source.text, '\n');
  return std::ranges::all_of(file.edits, [&](const Edit& edit) {
    size_t at = edit.line - 1;
    return std::ranges::all_of(edit.added, [&](const std::string& line) {
      // The first line of a file may start with a byte-order mark.
      return at < lines.size() && trim(lines[at++]) == trim(decode_text(line));
    });
  });
}

std::vector<ChangedLine> changed_lines(const ChangedFile& file, const Source* source) {
  std::vector<ChangedLine> lines;
  for (const Edit& edit : file.edits) {
    add_lines(edit, source != nullptr ? &source->outline : nullptr, lines);
  }
  return lines;
}

}  // namespace adarare::aim
