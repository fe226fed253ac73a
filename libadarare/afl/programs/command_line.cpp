#include "libadarare/afl/programs/command_line.h"

#include <cstdlib>
#include <string_view>

#include "libadarare/support/text.h"

namespace adarare::afl {
namespace {

// The options of AFL++ 4.04c to 5.02c.
constexpr std::string_view kAflFlags = "ACdDhnNOQRuUWXYzZ";
constexpr std::string_view kAflOptionsWithValues = "abBceEfFgGiIKlLmMopPsStTVwx";

bool looks_like_option(std::string_view word) { return word.size() > 1 && word[0] == '-'; }

bool is_own_with_value(std::string_view word) {
  return word == "--profile" || word == "--baseline" || word == "--sarif" || word == "--junit" ||
         word == "--diff";
}

// Moves one word of afl-fuzz's options, and the next if that is a value. Returns how many it moved.
size_t take_afl_option(std::span<const std::string> words, FuzzArguments& into) {
  const std::string& word = words[0];
  into.afl.push_back(word);
  const size_t position = word.find_first_not_of(kAflFlags, 1);
  into.flags += word.substr(1, position - 1);
  if (position == std::string::npos) return 1;

  const char letter = word[position];
  if (position + 1 < word.size()) {
    into.values.push_back({letter, into.afl.size() - 1, position + 1});
    return 1;
  }
  // An option from a later release is taken to have a value unless another option follows.
  const bool known = kAflOptionsWithValues.find(letter) != std::string_view::npos;
  if (words.size() < 2 || (!known && looks_like_option(words[1]))) return 1;
  // Since 5.01c, -L stands alone.
  if (letter == 'L' && !parse_number<int>(trim(words[1]))) return 1;
  into.values.push_back({letter, into.afl.size(), 0});
  into.afl.push_back(words[1]);
  return 2;
}

}  // namespace

// It is in MiB unless it ends in T, G or k. "none" reads as 0.
uint64_t FuzzArguments::address_limit() const {
  const std::string text = value_of('m').value_or("none");
  const int shift = text.ends_with('T')   ? 40
                    : text.ends_with('G') ? 30
                    : text.ends_with('k') ? 10
                                          : 20;
  return std::strtoull(text.c_str(), nullptr, 10) << shift;
}

FuzzArguments split_fuzz_arguments(std::span<const std::string> words) {
  FuzzArguments arguments;
  while (!words.empty() && looks_like_option(words[0]) && words[0] != "--") {
    size_t taken = 1;
    if (words[0].starts_with("--") || words[0] == "-h") {
      // afl-fuzz has no long options to fuzz with, so a misspelt one gets our error, not its usage.
      if (is_own_with_value(words[0]) && words.size() > 1 && !looks_like_option(words[1]))
        taken = 2;
      arguments.own.insert(arguments.own.end(), words.begin(), words.begin() + taken);
    } else {
      taken = take_afl_option(words, arguments);
    }
    words = words.subspan(taken);
  }
  arguments.target = arguments.afl.size() + (!words.empty() && words[0] == "--" ? 1 : 0);
  arguments.afl.insert(arguments.afl.end(), words.begin(), words.end());
  return arguments;
}

}  // namespace adarare::afl
