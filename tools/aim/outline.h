// The functions, macros and tables of a C or C++ file, found without preprocessing it. A binary
// cannot tell a function that was left out from a structure, since neither has code. Where the text
// leaves doubt, the outline claims less, which keeps more harnesses.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace adarare::aim {

struct Definition {
  enum class Kind : uint8_t { kFunction, kMacro, kData };

  Kind kind = Kind::kFunction;
  std::string_view name;  // empty if it may be used without being named, as a constructor is
  uint32_t first = 0;
  uint32_t last = 0;
};

// Its names point into the text.
struct Outline {
  struct Word {
    std::string_view text;
    uint32_t line = 0;
    bool is_call = false;  // a bracket follows
  };

  explicit Outline(std::string_view text);

  // The innermost that has these lines, or null.
  const Definition* definition_at(uint32_t first, uint32_t last) const;

  std::vector<Definition> definitions;
  std::vector<Word> words;               // each use of an identifier, in order
  std::set<std::string_view> includes;   // without their folders
  std::set<uint32_t> lines_with_tokens;  // rather than only space and comments
  std::set<uint32_t> lines_in_comments;  // that start within one
  bool ends_in_comment = false;
};

}  // namespace adarare::aim
