// Compiles a pattern with libstdc++'s std::regex, whose code is in its headers, and uses it. An
// input is a byte that chooses the grammar and the options, the pattern, a newline and the text.
#include <array>
#include <cstddef>
#include <cstdint>
#include <regex>
#include <string>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  // The matcher recurses for each character, so longer inputs would all overflow the stack.
  constexpr size_t kLongestInput = 256;
  constexpr std::array kGrammars = {std::regex::ECMAScript, std::regex::basic, std::regex::extended,
                                    std::regex::awk,        std::regex::grep,  std::regex::egrep};
  if (size == 0 || size > kLongestInput) return 0;
  std::regex::flag_type flags = kGrammars[(data[0] & 0x1f) % kGrammars.size()];
  if ((data[0] & 0x20) != 0) flags |= std::regex::icase;
  if ((data[0] & 0x40) != 0) flags |= std::regex::collate;
  if ((data[0] & 0x80) != 0) flags |= std::regex::nosubs;

  const std::string rest(data + 1, data + size);
  const std::string text = rest.substr(rest.find('\n') + 1);
  try {
    const std::regex pattern(rest.substr(0, rest.find('\n')), flags);
    if (!std::regex_match(text, pattern)) std::regex_replace(text, pattern, "$1-$&");
  } catch (const std::regex_error&) {
    return 0;
  }
  return 0;
}
