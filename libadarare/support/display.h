// Values as people read them, and text from outside made safe to show.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace adarare {

// "1,234,567".
std::string grouped_digits(uint64_t count);

// In at most two units, such as "45 s", "3 min 20 s" or "2 d 5 h".
std::string duration_text(double seconds);

// Spells control characters and bytes that are not UTF-8 as \xNN, so that a name can neither steer
// a terminal nor spoil JSON.
std::string printable(std::string_view text);

// Printable text that a shell reads back as this one word. Plain words stay as they are.
std::string shell_word(std::string_view word);

}  // namespace adarare
