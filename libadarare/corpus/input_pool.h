#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <optional>
#include <vector>

#include "libadarare/exec/execution.h"

namespace adarare::corpus {

// Copies of inputs that are in no queue. Each lasts while it has a holder. Only the constructor
// allocates, and pages take no memory until they are used.
class InputPool {
 public:
  using Id = uint32_t;

  InputPool(size_t most_inputs, size_t most_bytes)
      : most_bytes_(most_bytes), entries_(most_inputs), free_(most_inputs) {
    std::iota(free_.rbegin(), free_.rend(), 0);
    by_offset_.reserve(most_inputs);
    // With twice the room, packing moves each byte that is added about once.
    arena_.reserve(2 * most_bytes);
  }

  // The copy has one holder. Nothing if there is no room. `bytes` must not lie in the pool.
  std::optional<Id> add(exec::Bytes bytes) {
    if (free_.empty() || held_bytes_ + bytes.size() > most_bytes_) return std::nullopt;
    if (arena_.size() + bytes.size() > arena_.capacity()) pack();
    const Id id = free_.back();
    free_.pop_back();
    entries_[id] = {arena_.size(), bytes.size(), 1};
    arena_.insert(arena_.end(), bytes.begin(), bytes.end());
    held_bytes_ += bytes.size();
    return id;
  }

  void hold(Id id) { ++entries_[id].holders; }
  void release(Id id) {
    if (--entries_[id].holders > 0) return;
    held_bytes_ -= entries_[id].size;
    free_.push_back(id);
  }

  // Valid until the next add().
  exec::Bytes operator[](Id id) const {
    return {arena_.data() + entries_[id].offset, entries_[id].size};
  }

  // Calls visit(id) for each input that has a holder.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (Id id = 0; id < entries_.size(); ++id) {
      if (entries_[id].holders > 0) visit(id);
    }
  }

 private:
  struct Entry {
    size_t offset = 0;
    size_t size = 0;
    uint32_t holders = 0;
  };

  void pack() {
    by_offset_.clear();
    for_each([&](Id id) { by_offset_.push_back(id); });
    std::ranges::sort(by_offset_, {}, [&](Id id) { return entries_[id].offset; });
    size_t end = 0;
    for (const Id id : by_offset_) {
      Entry& entry = entries_[id];
      std::memmove(arena_.data() + end, arena_.data() + entry.offset, entry.size);
      entry.offset = end;
      end += entry.size;
    }
    arena_.resize(end);
  }

  size_t most_bytes_;
  size_t held_bytes_ = 0;
  std::vector<Entry> entries_;
  std::vector<Id> free_;
  std::vector<Id> by_offset_;
  std::vector<uint8_t> arena_;
};

}  // namespace adarare::corpus
