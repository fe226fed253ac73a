// Overflows the stack in one of two recursions of std::regex. Either is so deep that a report has
// no frame of this file.
#include <cstdio>
#include <regex>
#include <string>

// NOLINTNEXTLINE(bugprone-exception-escape)
int main() {
  constexpr size_t kLength = 1 << 20;
  const bool in_parser = std::getchar() == 'p';
  const std::regex pattern(in_parser ? std::string(kLength, '(') : "a*");
  return std::regex_match(std::string(kLength, 'a'), pattern) ? 0 : 1;
}
