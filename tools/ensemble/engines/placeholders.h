// Commands as lists of words with {placeholders}. A value is put in after the words are split, and
// is never looked at again, so it may hold anything.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace adarare::engines {

using Words = std::vector<std::string>;
using Values = std::map<std::string, Words, std::less<>>;

// Splits at blanks outside quotes, and drops the quotes. At the `end_of_line` it also drops a
// comment and a closing semicolon, as a profile's parser does.
Words split_words(std::string_view text, bool end_of_line);

// The names of the placeholders. "{{" is a plain brace, as is one that is never closed.
Words placeholders_in(std::string_view word);

// A placeholder that is a whole word becomes all of its value's words. Inside a longer word, they
// are joined by spaces. Each must have a value.
Words fill_in(const Words& words, const Values& values);
std::string fill_in_text(std::string_view text, const Values& values);

}  // namespace adarare::engines
