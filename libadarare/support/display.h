// Values as people read them, and text from outside made safe to show.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace adarare {

// "1,234,567".
std::string grouped_digits(uint64_t count);

// "1 edge" or "1,234 edges". `plural` is for a noun that needs more than an s.
std::string counted(uint64_t count, std::string_view noun, std::string_view plural = "s");

// In at most two units, such as "45 s", "3 min 20 s" or "2 d 5 h".
std::string duration_text(double seconds);

// Spells control characters and bytes that are not UTF-8 as \xNN, so that a name can neither steer
// a terminal nor spoil JSON.
std::string printable(std::string_view text);

// Printable text that a shell reads back as this one word. Plain words stay as they are.
std::string shell_word(std::string_view word);

// Each of them as a shell_word(), with a space in front.
std::string shell_arguments(std::span<const std::string> words);

// To standard output, and flushed. Throws Error if that fails, as on a full disk.
void print_now(std::string_view text);

}  // namespace adarare
