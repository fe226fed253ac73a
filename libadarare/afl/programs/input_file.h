// In a target's arguments, @@ stands for the input's file. Without it, the input is standard input.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace adarare::afl {

inline constexpr std::string_view kInputMark = "@@";

inline bool names_input_file(std::span<const std::string> arguments) {
  return std::ranges::any_of(
      arguments, [](const std::string& word) { return word.find(kInputMark) != word.npos; });
}

// As afl-fuzz does, this replaces the first mark of each word.
inline std::vector<std::string> with_input_file(std::vector<std::string> arguments,
                                                std::string_view file) {
  for (std::string& word : arguments) {
    const size_t mark = word.find(kInputMark);
    if (mark != word.npos) word.replace(mark, kInputMark.size(), file);
  }
  return arguments;
}

}  // namespace adarare::afl
