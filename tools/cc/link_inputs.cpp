#include "tools/cc/link_inputs.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <utility>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/text.h"

namespace adarare::cc {
namespace {

constexpr size_t kLargestResponseFile = size_t{1} << 30;
constexpr int kDeepestResponseFile = 32;

bool is_plain_file(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored);
}

Command split_words(std::string_view text) {
  Command words;
  std::string word;
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '\\' && i + 1 < text.size()) {
      word += text[++i];
    } else if (quote != 0 ? letter == quote : letter == '"' || letter == '\'') {
      quote = quote != 0 ? '\0' : letter;
    } else if (quote != 0 || !trim(text.substr(i, 1)).empty()) {
      word += letter;
    } else if (!word.empty()) {
      words.push_back(std::exchange(word, {}));
    }
  }
  if (!word.empty()) words.push_back(word);
  return words;
}

void expand_into(Command& expanded, const Command& arguments, int depth) {
  for (const std::string& argument : arguments) {
    if (!argument.starts_with('@') || !is_plain_file(argument.substr(1))) {
      expanded.push_back(argument);
      continue;
    }
    if (depth == kDeepestResponseFile)
      throw Error("the response file {} includes itself", argument);
    const std::string text = decode_text(read_file(argument.substr(1), kLargestResponseFile));
    expand_into(expanded, split_words(text), depth + 1);
  }
}

bool is_bitcode(const std::string& argument) {
  if (!is_plain_file(argument)) return false;
  std::array<char, 4> magic{};
  std::ifstream(argument, std::ios::binary).read(magic.data(), magic.size());
  return std::string_view(magic.data(), magic.size()) == "BC\xc0\xde";
}

// Build systems probe the linker with these, and it then ignores its inputs.
bool only_prints(const std::string& argument) {
  return argument == "--version" || argument == "-version" || argument == "--help" ||
         argument == "-help" || argument == "-V";
}

}  // namespace

Command expand_response_files(const Command& arguments) {
  Command expanded;
  expand_into(expanded, arguments, 0);
  return expanded;
}

bool links_bitcode(const Command& arguments) {
  const Command words = expand_response_files(arguments);
  return std::ranges::none_of(words, only_prints) && std::ranges::any_of(words, is_bitcode);
}

}  // namespace adarare::cc
