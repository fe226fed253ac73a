// The parsers of whatever comes from outside, in one form for a fuzzer to call.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace adarare::testing {

struct Parser {
  std::string_view name;
  // Parses, and uses the result as the product would. A checksum is added, so that mutants get
  // past it. Throws Error for what the parser refuses; any other exception is a fault.
  void (*read)(std::string_view input);
  std::vector<std::string> (*seeds)();

  bool accepts(std::span<const uint8_t> input) const;
};

std::span<const Parser> parsers();

}  // namespace adarare::testing
