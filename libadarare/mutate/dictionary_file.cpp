#include "libadarare/mutate/dictionary_file.h"

#include <algorithm>

#include "libadarare/mutate/dictionary_line.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/text.h"

namespace adarare::mutate {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> load_token_lines(const DictionarySource& source, Dictionary& into) {
  const std::string text = decode_text(read_file(source.path, kMaxDictionaryFileSize));
  std::vector<std::string> warnings;
  size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const DictionaryLine parsed = parse_dictionary_line(line, source.level);
    into.add(parsed.token);
    if (parsed.problem.empty()) continue;
    warnings.push_back(fmt::format("{}:{}: {}", source.path.string(), number, parsed.problem));
  }
  return warnings;
}

std::vector<std::string> load_token_files(const fs::path& folder, Dictionary& into) {
  std::error_code failure;
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, failure), {});
  if (failure) throw Error("cannot list {}: {}", folder.string(), failure.message());
  // A seeded run repeats only if the tokens come in the same order.
  std::sort(entries.begin(), entries.end());

  std::vector<std::string> warnings;
  for (const fs::directory_entry& entry : entries) {
    if (!entry.is_regular_file(failure)) continue;
    if (entry.file_size(failure) <= kMaxTokenSize) {
      into.add(read_file(entry.path(), kMaxTokenSize));
    } else {
      warnings.push_back(fmt::format(
          "{}: skipped: each file in a dictionary folder is one token of at most {} bytes; "
          "shorten it, or name the file itself after -x if it is a list of tokens",
          entry.path().string(), kMaxTokenSize));
    }
  }
  return warnings;
}

}  // namespace

DictionarySource locate_dictionary(std::string_view argument) {
  // A file that has the whole name is meant, as in a folder called workspace@2.
  const size_t at = is_plain_file(argument) ? std::string_view::npos : argument.find('@');
  DictionarySource source{.path = argument.substr(0, at)};
  std::error_code ignored;
  source.is_folder = fs::is_directory(source.path, ignored);
  if (at == std::string_view::npos) return source;

  const auto level = parse_number<uint64_t>(argument.substr(at + 1));
  if (!level) {
    throw Error("-x {}: what follows @ must be a level, such as @1; rename a path that has an @",
                argument);
  }
  if (source.is_folder) throw Error("-x {}: a folder has no levels; remove @{}", argument, *level);
  source.level = *level;
  return source;
}

std::vector<std::string> load_dictionary(std::string_view argument, Dictionary& into) {
  const DictionarySource source = locate_dictionary(argument);
  return source.is_folder ? load_token_files(source.path, into) : load_token_lines(source, into);
}

std::string portable_dictionary(const std::vector<std::string>& sources,
                                std::vector<std::string>& notes) {
  constexpr size_t kMostWarnings = 10;
  Dictionary tokens;
  for (const std::string& source : sources) {
    const std::vector<std::string> warnings = load_dictionary(source, tokens);
    notes.insert(notes.end(), warnings.begin(),
                 warnings.begin() + std::min(warnings.size(), kMostWarnings));
  }
  std::string text;
  for (size_t i = 0; i < tokens.size(); ++i) {
    text += '"';
    for (const unsigned char byte : tokens[i]) text += fmt::format("\\x{:02x}", byte);
    text += "\"\n";
  }
  return text;
}

std::optional<size_t> line_that_hangs_old_afl(std::string_view contents, uint64_t level) {
  size_t number = 0;
  // afl-fuzz ends lines at LF alone, and reads each as a C string.
  for (const std::string_view line : split(contents, '\n')) {
    ++number;
    if (parse_dictionary_line(line.substr(0, line.find('\0')), level).has_raw_bytes) return number;
  }
  return std::nullopt;
}

}  // namespace adarare::mutate
