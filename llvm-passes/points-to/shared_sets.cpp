#include "llvm-passes/points-to/shared_sets.h"

#include <algorithm>

namespace adarare::points_to {
namespace {

constexpr size_t kFirstIndexSize = 1 << 10;
constexpr size_t kLargestMemo = 1 << 19;

size_t slot_of(uint64_t a, uint64_t b, size_t table_size) {
  uint64_t hash = (a ^ (a >> 29)) * 0x9e3779b97f4a7c15 + b;
  hash = (hash ^ (hash >> 32)) * 0xd6e8feb86659fd93;
  return (hash >> 32) & (table_size - 1);
}

// The middle of the smallest aligned range that holds two different numbers.
uint32_t middle_between(uint32_t a, uint32_t b) {
  const uint32_t radius = std::bit_floor(a ^ b);
  return (a & -radius) | radius;
}

}  // namespace

SharedSets::SharedSets(Budget& budget) : budget_(budget), tries_{Trie{0, kLeafRadius, 0}} {
  grow();
}

SetId SharedSets::make(std::span<const uint32_t> members) {
  if (members.empty()) return kEmptySet;
  if ((members.front() ^ members.back()) < 2 * kLeafRadius) {
    uint64_t bits = 0;
    for (const uint32_t member : members) bits |= uint64_t{1} << (member % 64);
    return leaf((members.front() & -kLeafRadius) | kLeafRadius, bits);
  }
  const uint32_t middle = middle_between(members.front(), members.back());
  const size_t split = std::lower_bound(members.begin(), members.end(), middle) - members.begin();
  const SetId low = make(members.first(split));
  return branch(middle, low, make(members.subspan(split)));
}

SetId SharedSets::unite(SetId a, SetId b) {
  if (a == b || b == kEmptySet) return a;
  if (a == kEmptySet) return b;
  if (a > b) std::swap(a, b);
  budget_.spend(1);
  const Memo memo = unions_[slot_of(a, b, unions_.size())];
  if (memo.a == a && memo.b == b) return memo.result;
  const SetId result = unite_distinct(a, b);
  unions_[slot_of(a, b, unions_.size())] = {a, b, result};
  return result;
}

SetId SharedSets::unite_distinct(SetId a, SetId b) {
  const Trie x = tries_[a];
  const Trie y = tries_[b];
  if (x.middle == y.middle && x.is_leaf()) {
    const uint64_t bits = x.content | y.content;
    if (bits == x.content) return a;
    return bits == y.content ? b : leaf(x.middle, bits);
  }
  if (x.middle == y.middle) {
    const SetId low = unite(x.low(), y.low());
    const SetId high = unite(x.high(), y.high());
    return low == y.low() && high == y.high() ? b : with_children(a, low, high);
  }
  if (y.encloses(x)) return unite_distinct(b, a);
  if (x.encloses(y)) {
    return y.middle < x.middle ? with_children(a, unite(x.low(), b), x.high())
                               : with_children(a, x.low(), unite(x.high(), b));
  }
  const uint32_t middle = middle_between(x.middle, y.middle);
  return x.middle < y.middle ? branch(middle, a, b) : branch(middle, b, a);
}

SetId SharedSets::subtract(SetId a, SetId b) {
  if (a == b || a == kEmptySet) return kEmptySet;
  if (b == kEmptySet) return a;
  budget_.spend(1);
  const Memo memo = differences_[slot_of(a, b, differences_.size())];
  if (memo.a == a && memo.b == b) return memo.result;
  const SetId result = subtract_distinct(a, b);
  differences_[slot_of(a, b, differences_.size())] = {a, b, result};
  return result;
}

SetId SharedSets::subtract_distinct(SetId a, SetId b) {
  const Trie x = tries_[a];
  const Trie y = tries_[b];
  if (x.middle == y.middle) {
    if (x.is_leaf()) return leaf(x.middle, x.content & ~y.content);
    const SetId low = subtract(x.low(), y.low());
    return with_children(a, low, subtract(x.high(), y.high()));
  }
  if (y.encloses(x)) return subtract(a, x.middle < y.middle ? y.low() : y.high());
  if (!x.encloses(y)) return a;
  return y.middle < x.middle ? with_children(a, subtract(x.low(), b), x.high())
                             : with_children(a, x.low(), subtract(x.high(), b));
}

SetId SharedSets::slice(SetId set, uint32_t first, uint32_t count) const {
  while (tries_[set].radius() >= count) {
    set = first < tries_[set].middle ? tries_[set].low() : tries_[set].high();
  }
  return (tries_[set].middle ^ first) < count ? set : kEmptySet;
}

SetId SharedSets::leaf(uint32_t middle, uint64_t bits) {
  if (bits == 0) return kEmptySet;
  return intern({bits, middle, static_cast<uint32_t>(std::popcount(bits))});
}

SetId SharedSets::branch(uint32_t middle, SetId low, SetId high) {
  if (low == kEmptySet) return high;
  if (high == kEmptySet) return low;
  return intern({uint64_t{high} << 32 | low, middle, size(low) + size(high)});
}

SetId SharedSets::with_children(SetId original, SetId low, SetId high) {
  const Trie& trie = tries_[original];
  return low == trie.low() && high == trie.high() ? original : branch(trie.middle, low, high);
}

SetId SharedSets::intern(const Trie& trie) {
  budget_.spend(2);
  size_t slot = slot_of(trie.content, trie.middle, index_.size());
  for (; index_[slot] != kEmptySet; slot = (slot + 1) & (index_.size() - 1)) {
    const Trie& known = tries_[index_[slot]];
    if (known.content == trie.content && known.middle == trie.middle) return index_[slot];
  }
  const auto id = static_cast<SetId>(tries_.size());
  index_[slot] = id;
  tries_.push_back(trie);
  budget_.allocate(sizeof(Trie) + 4 * sizeof(SetId));
  if (tries_.size() > index_.size() / 2) grow();
  return id;
}

void SharedSets::grow() {
  index_.assign(std::max(kFirstIndexSize, 2 * index_.size()), kEmptySet);
  for (SetId id = 1; id < tries_.size(); ++id) {
    size_t slot = slot_of(tries_[id].content, tries_[id].middle, index_.size());
    while (index_[slot] != kEmptySet) slot = (slot + 1) & (index_.size() - 1);
    index_[slot] = id;
  }
  if (index_.size() > kLargestMemo) return;
  unions_.assign(index_.size(), {});
  differences_.assign(index_.size(), {});
}

}  // namespace adarare::points_to
