// Comparisons that chance never passes. $PUZZLE chooses one, and its solution aborts.
#include <strings.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>

namespace {

template <typename Value>
Value field(const std::string& input, size_t offset) {
  Value value;
  std::memcpy(&value, &input[offset], sizeof value);
  return value;
}

__attribute__((noinline)) uint32_t digest(const char* bytes, size_t size) {
  uint32_t state = 5381;
  for (size_t i = 0; i < size; ++i) state = (state ^ (state >> 13) ^ bytes[i]) * 0x2c1b3c6d;
  return state;
}

int (*volatile chosen_comparison)(const char*, const char*) = strcasecmp;

bool object(const std::string& input) {
  return input.substr(20, 9) == "Last-Seen" && input.compare(40, 6, "bytes=") == 0;
}

bool wide(const std::string& input) {
  return field<__uint128_t>(input, 5) ==
         (__uint128_t{0x6ba7b8109dad11d1} << 64 | 0x80b400c04fd430c8);
}

bool real(const std::string& input) {
  const auto angle = field<double>(input, 16);
  if (angle >= -57.29577 || angle <= -57.29578) return false;
  return field<float>(input, 3) == 1.618034F;
}

bool lengthy(const std::string& input) {
  std::array<uint8_t, 70> table{};
  for (size_t i = 0; i < table.size(); ++i) table[i] = 37 * i + 11;
  return std::memcmp(&input[9], table.data(), table.size()) == 0;
}

bool indirect(const std::string& input) { return chosen_comparison(&input[7], "chunked") == 0; }

bool numerals(const std::string& input) {
  return std::strtol(&input[2], nullptr, 10) == -90210345 &&
         std::strtoul(&input[30], nullptr, 16) == 0xdecafbad &&
         std::strtod(&input[60], nullptr) == 0.15625;
}

bool sum(const std::string& input) {
  const auto byte = [&](size_t offset) { return static_cast<uint8_t>(input[offset]); };
  return 58081 * byte(50) - 241 * byte(4) + byte(33) == 58081 * 201 - 241 * 17 + 199;
}

bool records(const std::string& input) {
  for (volatile size_t end = 6; end < 90; end = end + 10) {
    if (field<uint32_t>(input, end) != digest(input.data(), end)) return false;
  }
  return true;
}

struct Puzzle {
  std::string_view name;
  bool (*is_solved)(const std::string& input);
};

constexpr std::array<Puzzle, 8> kPuzzles = {{{"object", object},
                                             {"wide", wide},
                                             {"real", real},
                                             {"lengthy", lengthy},
                                             {"indirect", indirect},
                                             {"numerals", numerals},
                                             {"sum", sum},
                                             {"records", records}}};

const Puzzle* const kChosen = [] {
  const Puzzle* puzzle = kPuzzles.data();
  while (puzzle->name != std::getenv("PUZZLE")) ++puzzle;
  return puzzle;
}();

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  if (size >= 96 && kChosen->is_solved({bytes, size})) std::abort();
  return 0;
}
