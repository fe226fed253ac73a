#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace adarare::afl {

// Where the value of one of afl-fuzz's options is: `-x FILE` and `-DxFILE` both have one.
struct OptionValue {
  char letter;
  size_t word;
  size_t offset;
};

// The arguments of `adarare fuzz`, told apart as afl-fuzz's getopt would.
struct FuzzArguments {
  std::vector<std::string> own;     // Long options and -h, before the target.
  std::vector<std::string> afl;     // All the rest, in order, the target's included.
  std::vector<OptionValue> values;  // Those in `afl` that come before the target.
  std::string flags;                // The letters of the options that have none.
  size_t target = 0;                // Its place in `afl`, or the end if there is none.

  std::string value(const OptionValue& option) const {
    return afl[option.word].substr(option.offset);
  }
  // Of the last option with that letter.
  std::optional<std::string> value_of(char letter) const {
    std::optional<std::string> last;
    for (const OptionValue& option : values) {
      if (option.letter == letter) last = value(option);
    }
    return last;
  }
  // -m, in bytes; 0 for none.
  uint64_t address_limit() const;
  void set_value(const OptionValue& option, const std::string& value) {
    afl[option.word].replace(option.offset, std::string::npos, value);
  }
};

FuzzArguments split_fuzz_arguments(std::span<const std::string> words);

}  // namespace adarare::afl
