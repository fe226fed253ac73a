// The comparisons that the compiler makes observable: the section that lists them, and the memory
// through which a running program reports their operands. docs/comparisons.md describes both.
// The pass plugin includes this too, so it depends on nothing.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace adarare::binary {

inline constexpr std::string_view kComparisonSection = ".adarare.cmp";
inline constexpr std::string_view kComparisonMagic = "ADCM";
inline constexpr uint32_t kComparisonFormat = 1;

// Followed by the table's key in 16 hexadecimal digits, this names the variable that holds the id
// of the shared segment. So no other program mistakes the segment for its own.
inline constexpr std::string_view kComparisonVariable = "ADARARE_INTERNAL_COMPARISONS_";

// A test and its negation are one kind. A constant operand is always on the right.
enum class ComparisonKind : uint8_t {
  kEqual,
  kLess,
  kLessOrEqual,
  kSwitch,  // the value is on the left, and the right is 0
  kMemory,  // memcmp and its kin
  kString,  // strcmp and its kin
};

constexpr bool compares_bytes(ComparisonKind kind) {
  return kind == ComparisonKind::kMemory || kind == ComparisonKind::kString;
}

// A site's flags in the section.
inline constexpr uint32_t kComparisonIsSigned = 1;
inline constexpr uint32_t kComparisonHasConstant = 2;

// Operands are extended with zeros, whatever their sign.
struct IntegerRecord {
  uint32_t site;
  uint32_t unused;
  uint64_t left;
  uint64_t right;
};

inline constexpr size_t kMostComparedBytes = 32;

// A string's size includes its terminator, if that was reached.
struct BytesRecord {
  uint32_t site;
  uint16_t left_size;
  uint16_t right_size;
  std::array<uint8_t, kMostComparedBytes> left;
  std::array<uint8_t, kMostComparedBytes> right;
};

// The segment starts with this, and goes on with one byte for each site: how many more times it is
// to be recorded. Each time counts it down, even when the log is full, and 0 costs only a test.
struct ComparisonLog {
  uint32_t integer_count;
  uint32_t bytes_count;
  std::array<BytesRecord, 2048> bytes;
  std::array<IntegerRecord, 32768> integers;
};

inline constexpr size_t kSmallestPage = 4096;
inline constexpr size_t kLargestPage = 65536;

// Whole pages on any machine.
constexpr size_t comparison_segment_size(size_t site_count) {
  return (sizeof(ComparisonLog) + site_count + kLargestPage - 1) / kLargestPage * kLargestPage;
}

}  // namespace adarare::binary
