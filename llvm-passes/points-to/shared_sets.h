// Immutable sets of small integers, each stored once.
//
// A set is a Patricia trie with 64 members to a leaf, and equal subtries are one node. So a set is
// an id, equal sets have equal ids, and an operation visits only the parts in which its operands
// differ. That suits a points-to analysis, where thousands of pointers have nearly the same set.

#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "llvm-passes/points-to/budget.h"

namespace adarare::points_to {

using SetId = uint32_t;
inline constexpr SetId kEmptySet = 0;

class SharedSets {
 public:
  explicit SharedSets(Budget& budget);

  // Requires sorted members. They may repeat.
  SetId make(std::span<const uint32_t> members);
  SetId unite(SetId a, SetId b);
  SetId subtract(SetId a, SetId b);

  uint32_t size(SetId set) const { return tries_[set].size; }

  // The members from `first` to `first + count - 1`. The count is a power of two, at least 64, that
  // divides `first`.
  SetId slice(SetId set, uint32_t first, uint32_t count) const;

  // Two smaller sets that make up this one, unless it is a leaf.
  std::optional<std::pair<SetId, SetId>> split(SetId set) const {
    if (tries_[set].is_leaf()) return std::nullopt;
    return std::pair(tries_[set].low(), tries_[set].high());
  }

  // Visits the members in increasing order. The visitor may make new sets.
  template <typename Visitor>
  void for_each(SetId set, const Visitor& visit) const {
    const Trie trie = tries_[set];
    if (!trie.is_leaf()) {
      for_each(trie.low(), visit);
      for_each(trie.high(), visit);
      return;
    }
    for (uint64_t bits = trie.content; bits != 0; bits &= bits - 1) {
      visit(trie.middle - kLeafRadius + std::countr_zero(bits));
    }
  }

 private:
  static constexpr uint32_t kLeafRadius = 32;

  // Covers an aligned range, whose radius is the lowest set bit of its middle.
  struct Trie {
    uint64_t content;  // A leaf's members, or a branch's two children.
    uint32_t middle;
    uint32_t size;

    uint32_t radius() const { return middle & -middle; }
    bool is_leaf() const { return (middle & kLeafRadius) != 0; }
    SetId low() const { return static_cast<SetId>(content); }
    SetId high() const { return static_cast<SetId>(content >> 32); }
    bool encloses(const Trie& other) const {
      return radius() > other.radius() && (middle ^ other.middle) < 2 * radius();
    }
  };

  struct Memo {
    SetId a = kEmptySet;
    SetId b = kEmptySet;
    SetId result = kEmptySet;
  };

  SetId leaf(uint32_t middle, uint64_t bits);
  SetId branch(uint32_t middle, SetId low, SetId high);
  SetId with_children(SetId original, SetId low, SetId high);
  SetId intern(const Trie& trie);
  void grow();
  SetId unite_distinct(SetId a, SetId b);
  SetId subtract_distinct(SetId a, SetId b);

  Budget& budget_;
  std::vector<Trie> tries_;
  std::vector<SetId> index_;  // Open addressing over tries_.
  std::vector<Memo> unions_;  // Recent results; a collision overwrites.
  std::vector<Memo> differences_;
};

}  // namespace adarare::points_to
