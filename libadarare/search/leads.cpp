#include "libadarare/search/leads.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace adarare::search {
namespace {

constexpr size_t kMostPlaces = 3;

// Calls visit(offset) for each place of the pattern, unless there are too many. Returns how many
// there are, counting no further than that.
template <typename Visit>
size_t visit_few_places(std::string_view text, std::string_view pattern, Visit visit) {
  std::array<uint32_t, kMostPlaces> places{};
  size_t count = 0;
  for (size_t from = 0; from < text.size(); from = places.at(count++) + 1) {
    const void* found =
        memmem(text.data() + from, text.size() - from, pattern.data(), pattern.size());
    if (found == nullptr) break;
    if (count == kMostPlaces) return count + 1;
    places.at(count) = static_cast<const char*>(found) - text.data();
  }
  std::for_each_n(places.begin(), count, visit);
  return count;
}

bool is_few(size_t places) { return places > 0 && places <= kMostPlaces; }

// The fewest bytes that the value may have been widened from.
unsigned narrowest_width(uint64_t value, unsigned width) {
  unsigned narrow = 1;
  while (narrow < width && value >> (8 * narrow) != 0 &&
         as_signed(value, narrow) != as_signed(value, width)) {
    narrow *= 2;
  }
  return narrow;
}

// By how much an operand moves for each step of a byte, if that is a whole number.
std::optional<int64_t> slope_of(uint64_t moved, int step, unsigned width) {
  // The highest byte of an integer can move it by more than half of its range.
  const uint64_t top = uint64_t{1} << (8 * (width - 1));
  for (const uint64_t slope : {top, -top}) {
    if (as_signed(moved - slope * step, width) == 0) return static_cast<int64_t>(slope);
  }
  const __int128_t change = as_signed(moved, width);
  if (change == 0 || change % step != 0) return std::nullopt;
  return static_cast<int64_t>(change / step);
}

}  // namespace

void Leads::from_copies(TargetId id, std::string_view input) { search(id, {.text = input}); }

void Leads::from_copies_near(TargetId id, std::string_view input, uint32_t offset, uint32_t basis) {
  constexpr uint32_t kReach = 16;
  const auto search_at = [&](size_t start, size_t length) {
    if (start >= input.size()) return;
    search(id, {input.substr(start, length), static_cast<uint32_t>(start), basis});
  };
  search_at(offset + 1, kReach);
  // The next field is by far the likeliest, and may hold a common value, so it is tried alone.
  for (const size_t distance : {4, 2, 1}) search_at(offset + distance, 1);
}

void Leads::search(TargetId id, const Scope& scope) {
  const Target& target = targets_[id];
  const ComparisonSite& site = targets_.site_of(target);
  for (const Side side : {Side::kLeft, Side::kRight}) {
    if (side == Side::kRight && (site.right_is_constant || site.kind == ComparisonKind::kSwitch)) {
      break;
    }
    const bool found = compares_bytes(site)
                           ? search_bytes(id, side, scope)
                           : search_integer(id, side, scope) || search_decimal(id, side, scope);
    if (found && target.is_look_up) goals_.count_look_up(target.before, opposite(side));
  }
}

// Wide forms are tried first, as the zeros of a wide field make a small value stand out.
bool Leads::search_integer(TargetId id, Side side, const Scope& scope) {
  const Target& target = targets_[id];
  const unsigned full_width = targets_.site_of(target).width;
  const uint64_t value = operand(target.before, side);
  const int64_t slope = side == Side::kLeft ? 1 : -1;
  for (unsigned width = full_width; width >= narrowest_width(value, full_width); width /= 2) {
    std::array<char, sizeof value> bytes{};
    for (unsigned i = 0; i < width; ++i) bytes.at(i) = static_cast<char>(value >> (8 * i));
    const std::string_view pattern(bytes.data(), width);
    const size_t little = visit_few_places(scope.text, pattern, [&](uint32_t place) {
      add_pull(id, {scope.offset + place, slope, ByteOrder::kLittle, width > 1}, scope.basis);
    });
    if (width == 1) return is_few(little);
    std::reverse(bytes.begin(), bytes.begin() + width);
    const size_t big = visit_few_places(scope.text, pattern, [&](uint32_t place) {
      add_pull(id, {scope.offset + place + width - 1, slope, ByteOrder::kBig, true}, scope.basis);
    });
    if (little + big > 0) return is_few(little) || is_few(big);
  }
  return false;
}

bool Leads::search_decimal(TargetId id, Side side, const Scope& scope) {
  const Target& target = targets_[id];
  const ComparisonSite& site = targets_.site_of(target);
  if (site.kind == ComparisonKind::kSwitch) return false;
  const Decimal number(as_signed(operand(target.before, side), site.width));
  const auto length = static_cast<uint32_t>(number.text().size());
  return is_few(visit_few_places(scope.text, number.text(), [&](uint32_t place) {
    agenda_.add_lead({Substitute{id, side, scope.offset + place, length}, scope.basis});
  }));
}

// The target may compare more than came from the input, so ever shorter starts of it are tried.
bool Leads::search_bytes(TargetId id, Side side, const Scope& scope) {
  std::string_view pattern = operand(targets_[id].bytes, side);
  while (!pattern.empty()) {
    const size_t places = visit_few_places(scope.text, pattern, [&](uint32_t place) {
      add_substitutes(id, side, scope.offset + place, scope.basis);
    });
    if (places > 0) return is_few(places);
    const size_t shorter = pattern.ends_with('\0') ? pattern.size() - 1 : pattern.size() / 2;
    if (shorter < 2) break;
    pattern = pattern.substr(0, shorter);
  }
  return false;
}

void Leads::add_substitutes(TargetId id, Side side, uint32_t offset, uint32_t basis) {
  const Target& target = targets_[id];
  const std::string_view found = operand(target.bytes, side);
  if (targets_.site_of(target).kind == ComparisonKind::kString && found.size() > 1 &&
      found.ends_with('\0')) {
    const auto length = static_cast<uint32_t>(found.size() - 1);
    agenda_.add_lead({Substitute{id, side, offset, length}, basis});
  }
  agenda_.add_lead({Substitute{id, side, offset}, basis});
}

void Leads::add_pull(TargetId id, const Lever& lever, uint32_t basis) {
  const Target& target = targets_[id];
  if (targets_.site_of(target).kind != ComparisonKind::kSwitch) {
    agenda_.add_lead({Pull{id, lever}, basis});
  } else if (const auto first = open_case(target, 0)) {
    agenda_.add_lead({Pull{id, lever, *first, 3}, basis});
  }
}

std::optional<uint32_t> Leads::open_case(const Target& target, uint32_t index) const {
  for (; index < targets_.site_of(target).cases.size(); ++index) {
    if (goals_.is_open_case(target.before.site, index)) return index;
  }
  return std::nullopt;
}

void Leads::from_sway(TargetId id, uint32_t offset, int step) {
  constexpr uint32_t kCasesWorthASweep = 6;
  Target& target = targets_[id];
  const ComparisonSite& site = targets_.site_of(target);
  --target.leads_left;
  if (compares_bytes(site)) {
    for (const Side side : {Side::kLeft, Side::kRight}) {
      const std::string_view before = operand(target.bytes, side);
      const size_t same =
          std::ranges::mismatch(before, operand(target.bytes_now, side)).in1 - before.begin();
      if (same < before.size() && same <= offset) add_substitutes(id, side, offset - same, 0);
    }
  } else if (add_linear(id, offset, step)) {
    return;
  } else if (site.kind != ComparisonKind::kSwitch) {
    agenda_.add_lead({Climb{id, offset, 0, distance_to_turn(site, target.before)}});
  } else if (goals_.outcomes_left(target.before.site) * goals_.promise(target.before.site) * 2 >=
             kCasesWorthASweep) {
    target.leads_left = 0;
    agenda_.add_lead({Sweep{id, offset}});
  }
}

bool Leads::add_linear(TargetId id, uint32_t offset, int step) {
  const Target& target = targets_[id];
  const ComparisonSite& site = targets_.site_of(target);
  const Comparison now = target.now.value_or(target.before);
  const uint64_t moved = (now.left - now.right) - (target.before.left - target.before.right);
  std::optional<int64_t> slope = slope_of(moved, step, site.width);
  if (!slope) return false;

  // The byte's weight tells how far it is from the integer's lowest.
  const unsigned place = std::countr_zero(static_cast<uint64_t>(*slope)) / 8;
  *slope >>= 8 * place;
  if (site.kind != ComparisonKind::kSwitch &&
      amount_to_pull({id, {offset, *slope}}, site, target.before) == 0) {
    return false;
  }
  if (place > 0) add_pull(id, {offset + place, *slope, ByteOrder::kBig, true}, 0);
  if (place <= offset) add_pull(id, {offset - place, *slope, ByteOrder::kLittle, place > 0}, 0);
  // A step of 1 divides anything, so it proves little.
  return magnitude(step) > 1 || magnitude(*slope) == 1;
}

}  // namespace adarare::search
