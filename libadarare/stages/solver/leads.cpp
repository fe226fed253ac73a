#include "libadarare/stages/solver/experiments.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace adarare::solver {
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

void Leads::from_copies(InstanceId id, std::string_view input, uint32_t basis) {
  search(id, {.text = input, .basis = basis});
}

void Leads::from_copies_near(InstanceId id, std::string_view input, uint32_t offset,
                             uint32_t basis) {
  constexpr uint32_t kReach = 16;
  const auto search_at = [&](size_t start, size_t length) {
    if (start >= input.size()) return;
    search(id, {input.substr(start, length), static_cast<uint32_t>(start), basis});
  };
  search_at(offset + 1, kReach);
  // The next field is by far the likeliest, and may hold a common value, so it is tried alone.
  for (const size_t distance : {4, 2, 1}) search_at(offset + distance, 1);
}

void Leads::search(InstanceId id, const Scope& scope) {
  const ComparisonInstance& instance = instances_[id];
  const ComparisonSite& site = instances_.site_of(instance);
  for (const Side side : {Side::kLeft, Side::kRight}) {
    if (side == Side::kRight && (site.right_is_constant || site.kind == ComparisonKind::kSwitch)) {
      break;
    }
    const bool found = compares_bytes(site)
                           ? search_bytes(id, side, scope)
                           : search_integer(id, side, scope) || search_numeral(id, side, scope);
    if (found && instance.is_look_up) open_.count_look_up(instance.before, opposite(side));
  }
}

// Wide forms are tried first, as the zeros of a wide field make a small value stand out.
bool Leads::search_integer(InstanceId id, Side side, const Scope& scope) {
  const ComparisonInstance& instance = instances_[id];
  const unsigned full_width = instances_.site_of(instance).width;
  const uint64_t value = operand(instance.before, side);
  const int64_t slope = side == Side::kLeft ? 1 : -1;
  for (unsigned width = full_width; width >= narrowest_width(value, full_width); width /= 2) {
    std::array<char, sizeof value> bytes{};
    for (unsigned i = 0; i < width; ++i) bytes.at(i) = static_cast<char>(value >> (8 * i));
    const std::string_view pattern(bytes.data(), width);
    const size_t little = visit_few_places(scope.text, pattern, [&](uint32_t place) {
      add_solve(id, {scope.offset + place, slope, ByteOrder::kLittle, width > 1}, scope.basis);
    });
    if (width == 1) return is_few(little);
    std::reverse(bytes.begin(), bytes.begin() + width);
    const size_t big = visit_few_places(scope.text, pattern, [&](uint32_t place) {
      add_solve(id, {scope.offset + place + width - 1, slope, ByteOrder::kBig, true}, scope.basis);
    });
    if (little + big > 0) return is_few(little) || is_few(big);
  }
  return false;
}

// Other bases are rarer than ten, so only a numeral too long to be there by chance counts in them.
bool Leads::search_numeral(InstanceId id, Side side, const Scope& scope) {
  constexpr size_t kLeastOtherDigits = 4;
  const ComparisonInstance& instance = instances_[id];
  const ComparisonSite& site = instances_.site_of(instance);
  if (site.kind == ComparisonKind::kSwitch) return false;
  for (const Notation notation : kNotations) {
    const Numeral number(site, operand(instance.before, side), notation);
    const auto length = static_cast<uint32_t>(number.text().size());
    if (notation != Notation::kDecimal && (site.is_real || length < kLeastOtherDigits)) continue;
    const size_t places = visit_few_places(scope.text, number.text(), [&](uint32_t place) {
      agenda_.add_lead(
          {Replacement{id, side, scope.offset + place, length, notation}, scope.basis});
    });
    if (places > 0) return is_few(places);
  }
  return false;
}

// The program may compare more than came from the input, so ever shorter starts of it are tried.
bool Leads::search_bytes(InstanceId id, Side side, const Scope& scope) {
  std::string_view pattern = operand(instances_[id].bytes, side);
  while (!pattern.empty()) {
    const size_t places = visit_few_places(scope.text, pattern, [&](uint32_t place) {
      add_replacements(id, side, scope.offset + place, scope.basis);
    });
    if (places > 0) return is_few(places);
    const size_t shorter = pattern.ends_with('\0') ? pattern.size() - 1 : pattern.size() / 2;
    if (shorter < 2) break;
    pattern = pattern.substr(0, shorter);
  }
  return false;
}

// The lead that is added last is tried first. A word is better replaced than overwritten with a
// terminator, which would pass this comparison too, but break the text that follows.
void Leads::add_replacements(InstanceId id, Side side, uint32_t offset, uint32_t basis) {
  agenda_.add_lead({Replacement{id, side, offset}, basis});
  const ComparisonInstance& instance = instances_[id];
  const std::string_view found = operand(instance.bytes, side);
  if (instances_.site_of(instance).kind == ComparisonKind::kString && found.size() > 1 &&
      found.ends_with('\0')) {
    const auto length = static_cast<uint32_t>(found.size() - 1);
    agenda_.add_lead({Replacement{id, side, offset, length}, basis});
  }
}

void Leads::add_solve(InstanceId id, const LinearField& field, uint32_t basis) {
  const ComparisonInstance& instance = instances_[id];
  if (instances_.site_of(instance).kind != ComparisonKind::kSwitch) {
    agenda_.add_lead({LinearSolve{id, field}, basis});
  } else if (const auto first = open_case(instance, 0)) {
    agenda_.add_lead({LinearSolve{id, field, *first, 3}, basis});
  }
}

std::optional<uint32_t> Leads::open_case(const ComparisonInstance& instance, uint32_t index) const {
  for (; index < instances_.site_of(instance).cases.size(); ++index) {
    if (open_.is_open_case(instance.before.site, index)) return index;
  }
  return std::nullopt;
}

void Leads::from_taint(InstanceId id, uint32_t offset, uint8_t byte, int step) {
  constexpr uint32_t kCasesWorthASweep = 6;
  ComparisonInstance& instance = instances_[id];
  const ComparisonSite& site = instances_.site_of(instance);
  --instance.leads_left;
  if (compares_bytes(site)) {
    for (const Side side : {Side::kLeft, Side::kRight}) {
      const std::string_view before = operand(instance.bytes, side);
      const size_t same =
          std::ranges::mismatch(before, operand(instance.bytes_now, side)).in1 - before.begin();
      if (same < before.size() && same <= offset) add_replacements(id, side, offset - same, 0);
    }
  } else if (add_linear(id, offset, byte, step)) {
    return;
  } else if (find_digest(id)) {
    ++instance.leads_left;
  } else if (site.kind != ComparisonKind::kSwitch) {
    agenda_.add_lead({Climb{id, offset, 0, distance_to_turn(site, instance.before)}});
  } else if (open_.outcomes_left(instance.before.site) * open_.promise(instance.before.site) * 2 >=
             kCasesWorthASweep) {
    instance.leads_left = 0;
    agenda_.add_lead({Sweep{id, offset}});
  }
}

// A byte that flips more than eight bits of one side, and not linearly, has been mixed into it. No
// change to such bytes would help, so from then on only the other side's count.
bool Leads::find_digest(InstanceId id) {
  ComparisonInstance& instance = instances_[id];
  if (instance.digest || !may_check_sum(instances_.site_of(instance))) return false;
  for (const Side side : {Side::kLeft, Side::kRight}) {
    const uint64_t flipped =
        operand(instance.now.value_or(instance.before), side) ^ operand(instance.before, side);
    if (std::popcount(flipped) > 8 && !instance.has_moved(opposite(side))) instance.digest = side;
  }
  return instance.digest.has_value();
}

// The higher bytes of one integer are the linear solve's. Any other term uses up no lead, since a
// sum needs all of its own.
void Leads::add_term(InstanceId id, const Term& term) {
  ComparisonInstance& instance = instances_[id];
  const ComparisonSite& site = instances_.site_of(instance);
  if (site.kind != ComparisonKind::kEqual || site.is_real || !instances_.add_term(id, term)) return;
  const uint64_t weight = magnitude(term.slope);
  if (weight % 256 != 0) ++instance.leads_left;
  const std::span<Term> terms = instances_.terms(id);
  if (terms.size() > 1 && solve_sum(terms, site, instance.before, [](uint32_t, uint8_t) {})) {
    agenda_.add_lead({SumSolve{id}});
  }
}

bool Leads::add_linear(InstanceId id, uint32_t offset, uint8_t byte, int step) {
  const ComparisonInstance& instance = instances_[id];
  const ComparisonSite& site = instances_.site_of(instance);
  const Comparison now = instance.now.value_or(instance.before);
  const uint64_t moved = (now.left - now.right) - (instance.before.left - instance.before.right);
  std::optional<int64_t> slope = slope_of(moved, step, site.width);
  if (!slope) return false;
  // A step of 1 divides anything, so it proves little.
  const bool is_proven = magnitude(step) > 1 || magnitude(*slope) == 1;
  if (is_proven) add_term(id, {offset, byte, *slope});

  // The byte's weight tells how far it is from the integer's lowest.
  const unsigned place = std::countr_zero(static_cast<uint64_t>(*slope)) / 8;
  *slope >>= 8 * place;
  if (site.kind != ComparisonKind::kSwitch &&
      amount_to_add({id, {offset, *slope}}, site, instance.before) == 0) {
    return false;
  }
  if (place > 0) add_solve(id, {offset + place, *slope, ByteOrder::kBig, true}, 0);
  if (place <= offset) add_solve(id, {offset - place, *slope, ByteOrder::kLittle, place > 0}, 0);
  return is_proven;
}

}  // namespace adarare::solver
