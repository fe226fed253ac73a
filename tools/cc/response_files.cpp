#include "tools/cc/response_files.h"

#include <filesystem>
#include <utility>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/inherited_file.h"
#include "libadarare/support/text.h"

namespace adarare::cc {
namespace {

constexpr size_t kLargestResponseFile = size_t{1} << 30;
constexpr int kDeepestResponseFile = 32;

// Linux allows 128 KiB for one argument, and by default 2 MiB for all and the environment.
constexpr size_t kLongestArgument = size_t{127} << 10;
constexpr size_t kLongestCommand = size_t{1} << 20;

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

}  // namespace

Command expand_response_files(const Command& arguments) {
  Command expanded;
  expand_into(expanded, arguments, 0);
  return expanded;
}

std::string as_response_file(const Command& words) {
  std::string text;
  for (const std::string& word : words) {
    text += '"';
    for (const char letter : word) {
      if (letter == '"' || letter == '\\') text += '\\';
      text += letter;
    }
    text += "\"\n";
  }
  return "@" + lasting_path_of(memory_file(text));
}

Command command_within_limits(const std::string& program, const Command& arguments) {
  size_t bytes = 0;
  for (const std::string& word : arguments) {
    bytes += word.size() + 1 + sizeof(char*);
    if (bytes > kLongestCommand || word.size() > kLongestArgument) {
      return {program, as_response_file(arguments)};
    }
  }
  Command command = {program};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
}

}  // namespace adarare::cc
