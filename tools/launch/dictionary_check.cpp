#include "tools/launch/dictionary_check.h"

#include "libadarare/afl/programs/programs.h"
#include "libadarare/mutate/dictionary_file.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/inherited_file.h"
#include "libadarare/support/text.h"

namespace adarare::launch {
namespace {

constexpr int kFirstToSurviveRawBytes = 409;

// Without a byte-order mark, in UTF-8, and with no line that ends in CR alone.
std::string as_plain_text(std::string_view bytes) {
  std::string text = decode_text(bytes);
  for (size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1)) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
  return text;
}

}  // namespace

std::string dictionary_for_afl(const std::string& argument, const std::filesystem::path& afl_fuzz) {
  const mutate::DictionarySource source = mutate::locate_dictionary(argument);
  if (source.is_folder) return argument;
  const std::string bytes = read_file(source.path, mutate::kMaxDictionaryFileSize);
  const std::string text = as_plain_text(bytes);

  if (const auto line = mutate::line_that_hangs_old_afl(text, source.level)) {
    const auto version = afl::afl_version(afl_fuzz);
    if (version && *version < kFirstToSurviveRawBytes) {
      throw Error(
          "{}:{}: afl-fuzz {}.{:02} loops for ever on a raw tab, control character or non-ASCII "
          "byte in a token. Write each such byte as \\xNN (a tab is \\x09), or use AFL++ 4.09c or "
          "later.",
          source.path.string(), *line, *version / 100, *version % 100);
    }
  }
  if (text == bytes && std::filesystem::is_regular_file(source.path)) return argument;
  return fmt::format("{}@{}", lasting_path_of(memory_file(text)), source.level);
}

}  // namespace adarare::launch
