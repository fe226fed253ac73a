// Has the target record chosen comparisons during its next run, and reads them back.
#pragma once

#include <algorithm>
#include <bit>
#include <compare>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "libadarare/exec/comparison_channel.h"

namespace adarare::exec {

using binary::ComparisonKind;
using binary::ComparisonSite;
using SiteId = uint32_t;

// One execution of a comparison. Of byte strings, `left` and `right` are hashes.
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

inline double as_real(uint64_t bits, unsigned width) {
  return width == sizeof(float) ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                                : std::bit_cast<double>(bits);
}

inline bool integers_hold(const ComparisonSite& site, uint64_t left, uint64_t right) {
  if (site.kind == ComparisonKind::kSwitch) return false;
  if (site.is_real) {
    const std::partial_ordering order = as_real(left, site.width) <=> as_real(right, site.width);
    return std::is_eq(order) ? site.kind != ComparisonKind::kLess
                             : std::is_lt(order) && site.kind != ComparisonKind::kEqual;
  }
  if (left == right) return site.kind != ComparisonKind::kLess;
  if (site.kind == ComparisonKind::kEqual) return false;
  return site.is_signed ? as_signed(left, site.width) < as_signed(right, site.width) : left < right;
}

// How many of a site's first executions in a run are recorded.
using Quota = uint8_t;
// One more has the site watched: it records nothing but its gains, however often it runs.
inline constexpr Quota kMostQuota = kWatched - 1;

// A run has taken a site's gauge below the least so far, or has read a new entry of its table.
struct Gain {
  SiteId site = 0;
  uint64_t distance = 0;

  bool is_new_entry() const { return distance == ADARARE_NEW_ENTRY; }
};

class Tracer {
 public:
  // Throws Error if the memory cannot be shared.
  explicit Tracer(binary::ComparisonTable table);

  const std::vector<ComparisonSite>& sites() const { return table_.sites; }

  size_t own_tests() const { return table_.own_tests(); }

  // Each only raises a quota.
  void arm(SiteId site, Quota quota);
  void arm_each(std::span<const Quota> quotas);
  void arm_all_tests(Quota quota);

  // For a run that is to wait its turn in a batch. Disarms every site, and lists those that were
  // armed, as site << 8 | quota. `list` has room for all sites. Returns the part that is filled.
  std::span<uint32_t> take_arms(std::span<uint32_t> list);

  // Calls visit(comparison, occurrence, bytes) for the integers in the order of the run, and then
  // for the strings. `occurrence` counts from 0 at each site, and `bytes` is null for integers.
  template <typename Visit>
  void for_each(Visit visit);

  template <typename Visit>
  void for_each_gain(Visit visit) {
    for (const binary::IntegerRecord& shared : channel_.integers()) {
      const binary::IntegerRecord record = shared;
      if (record.is_gain != 0 && record.site < sites().size())
        visit(Gain{record.site, record.left});
    }
  }

  // Disarms every site and forgets the run.
  void reset();

  ComparisonChannel& channel() { return channel_; }

 private:
  // The target can write anything over its log.
  bool is_sound(const binary::IntegerRecord& record) const {
    return record.is_gain == 0 && record.site < sites().size() &&
           !compares_bytes(sites()[record.site]);
  }
  bool is_sound(const binary::BytesRecord& record) const {
    return record.site < sites().size() && compares_bytes(sites()[record.site]) &&
           std::max(record.left_size, record.right_size) <= binary::kMostComparedBytes;
  }
  Comparison read(const binary::IntegerRecord& record) const {
    return {record.site, record.left, record.right,
            integers_hold(sites()[record.site], record.left, record.right)};
  }
  static Comparison read(const binary::BytesRecord& record);

  binary::ComparisonTable table_;
  ComparisonChannel channel_;
  std::vector<SiteId> armed_singly_;
  bool armed_widely_ = false;
  std::vector<uint32_t> occurrences_;  // all 0 outside for_each()
  std::vector<SiteId> visited_;
};

template <typename Visit>
void Tracer::for_each(Visit visit) {
  const auto count = [&](SiteId site) {
    if (occurrences_[site] == 0) visited_.push_back(site);
    return occurrences_[site]++;
  };
  // Each record is copied, since a thread of the target may still be running.
  for (const binary::IntegerRecord& shared : channel_.integers()) {
    const binary::IntegerRecord record = shared;
    if (is_sound(record)) visit(read(record), count(record.site), nullptr);
  }
  for (const binary::BytesRecord& shared : channel_.bytes()) {
    const binary::BytesRecord record = shared;
    if (is_sound(record)) visit(read(record), count(record.site), &record);
  }
  for (const SiteId site : visited_) occurrences_[site] = 0;
  visited_.clear();
}

}  // namespace adarare::exec
