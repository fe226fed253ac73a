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
inline constexpr uint32_t kComparisonFormat = 3;

// Followed by the table's key in 16 hexadecimal digits, this names the variable that holds the id
// of the shared segment. So no other program mistakes the segment for its own.
inline constexpr std::string_view kComparisonVariable = "ADARARE_INTERNAL_COMPARISONS_";
// The same for the number that a shared library's first site has among those of the whole program.
inline constexpr std::string_view kFirstSiteVariable = "ADARARE_INTERNAL_FIRST_SITE_";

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

// Most sites are tests that the program makes. The others are probes, which the compiler adds to
// show a value. A probe is recorded as `value < limit`, which ought always to hold.
enum class SiteRole : uint8_t {
  kTest,
  kIndex,   // against the number of elements in its object
  kTable,   // the same for a constant table, each of whose entries is of interest
  kAmount,  // the size of an allocation, a length or a loop's count, against kHugeAmount or less
};

// One more is negative as an int, and twice as much wraps around in 32 bits.
inline constexpr uint64_t kHugeAmount = INT32_MAX;

// A site's flags in the section.
inline constexpr uint32_t kComparisonIsSigned = 1;
inline constexpr uint32_t kComparisonHasConstant = 2;
inline constexpr uint32_t kComparisonIsReal = 4;  // The operands are the bits of floats or doubles.
inline constexpr uint32_t kComparisonRoleShift = 3;

// A call that parses a number is recorded as if it compared its text with this, which is a number
// in every usual base and is exact as a float. Once it is in place, its value shows where the
// program uses that number.
inline constexpr std::string_view kNumberProbe = "1234567";

// Operands are extended with zeros, whatever their sign. The record of a gain has none: its left is
// what the site's gauge has come to.
struct IntegerRecord {
  uint32_t site;
  uint32_t is_gain;
  uint64_t left;
  uint64_t right;
};

// A record is of the block of so many bytes in which the two sides first differ, or else of the
// last. Blocks beyond the second limit are not looked at.
inline constexpr size_t kMostComparedBytes = 32;
inline constexpr size_t kLongestComparison = 1024;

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
// From format 3 on, 255 is not counted down, and only has the site gauged.
struct ComparisonLog {
  uint32_t integer_count;
  uint32_t bytes_count;
  std::array<BytesRecord, 2048> bytes;
  std::array<IntegerRecord, 32768> integers;
};

inline constexpr size_t kSmallestPage = 4096;
inline constexpr size_t kLargestPage = 65536;

// From format 3 on, a segment has room for so many sites of shared libraries.
inline constexpr size_t kMostLibrarySites = 1 << 18;

// Whole pages on any machine.
constexpr size_t comparison_segment_size(size_t site_count) {
  return (sizeof(ComparisonLog) + site_count + kLargestPage - 1) / kLargestPage * kLargestPage;
}

}  // namespace adarare::binary
