// One execution of a comparison in the target, and the arithmetic of turning its outcome.
#pragma once

#include <cstdint>
#include <string_view>

#include "libadarare/binary/comparison_sites.h"

namespace adarare::search {

using binary::ComparisonKind;
using binary::ComparisonSite;
using SiteId = uint32_t;

// Of byte strings, `left` and `right` are hashes.
struct Comparison {
  SiteId site = 0;
  uint64_t left = 0;
  uint64_t right = 0;
  bool holds = false;  // false for a switch
};

inline bool compares_bytes(const ComparisonSite& site) {
  return site.kind == ComparisonKind::kMemory || site.kind == ComparisonKind::kString;
}

enum class Side : uint8_t { kLeft, kRight };

inline Side opposite(Side side) { return side == Side::kLeft ? Side::kRight : Side::kLeft; }

inline uint64_t operand(const Comparison& comparison, Side side) {
  return side == Side::kLeft ? comparison.left : comparison.right;
}

inline std::string_view operand(const binary::BytesRecord& record, Side side) {
  const uint8_t* bytes = side == Side::kLeft ? record.left.data() : record.right.data();
  return {reinterpret_cast<const char*>(bytes),
          side == Side::kLeft ? record.left_size : record.right_size};
}

// The low `width` bytes, as a signed number.
inline int64_t as_signed(uint64_t value, unsigned width) {
  const unsigned unused_bits = 64 - 8 * width;
  return static_cast<int64_t>(value << unused_bits) >> unused_bits;
}

inline uint64_t magnitude(int64_t value) {
  return value < 0 ? -static_cast<uint64_t>(value) : static_cast<uint64_t>(value);
}

inline bool integers_hold(const ComparisonSite& site, uint64_t left, uint64_t right) {
  if (site.kind == ComparisonKind::kSwitch) return false;
  if (left == right) return site.kind != ComparisonKind::kLess;
  if (site.kind == ComparisonKind::kEqual) return false;
  return site.is_signed ? as_signed(left, site.width) < as_signed(right, site.width) : left < right;
}

// The least that left - right must change by for a test of integers to go the other way.
inline int64_t change_to_turn(const ComparisonSite& site, const Comparison& seen) {
  int64_t wanted = seen.holds ? 1 : 0;
  if (site.kind == ComparisonKind::kLess) --wanted;
  return as_signed(wanted - (seen.left - seen.right), site.width);
}

// Falls as a test of integers comes closer to going the other way. Equality is approached bit by
// bit, since a step that overshoots could not be taken back by flipping lower bits.
inline uint64_t distance_to_turn(const ComparisonSite& site, const Comparison& seen) {
  const bool wants_equality = site.kind == ComparisonKind::kEqual && !seen.holds;
  return wants_equality ? seen.left ^ seen.right : magnitude(change_to_turn(site, seen));
}

}  // namespace adarare::search
