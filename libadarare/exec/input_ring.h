#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "libadarare/exec/execution.h"

namespace adarare::exec {

// A queue of copies of inputs, each with a number of the caller's. Only the constructor allocates.
class InputRing {
 public:
  struct Entry {
    Bytes bytes;
    uint32_t label = 0;
  };

  InputRing(size_t most_inputs, size_t most_bytes) : entries_(most_inputs), arena_(most_bytes) {}

  bool is_empty() const { return count_ == 0; }
  bool is_full() const { return count_ == entries_.size(); }

  // Returns false if there is no room. The input must not be empty.
  bool push(Bytes bytes, uint32_t label) {
    const std::optional<size_t> start = is_full() ? std::nullopt : place_for(bytes.size());
    if (!start) return false;
    std::ranges::copy(bytes, &arena_[*start]);
    entries_[(first_ + count_++) % entries_.size()] = {{&arena_[*start], bytes.size()}, label};
    end_ = *start + bytes.size();
    return true;
  }

  // Unless empty. The bytes last until the next push().
  Entry pop() {
    const Entry oldest = entries_[first_];
    first_ = (first_ + 1) % entries_.size();
    --count_;
    return oldest;
  }

 private:
  // An input is never split: one that does not fit at the arena's end goes to its start.
  std::optional<size_t> place_for(size_t size) const {
    if (is_empty()) return size <= arena_.size() ? std::optional<size_t>(0) : std::nullopt;
    const size_t oldest = entries_[first_].bytes.data() - arena_.data();
    const bool has_wrapped = end_ <= oldest;
    if (end_ + size <= (has_wrapped ? oldest : arena_.size())) return end_;
    if (!has_wrapped && size <= oldest) return 0;
    return std::nullopt;
  }

  std::vector<Entry> entries_;
  std::vector<uint8_t> arena_;
  size_t first_ = 0;
  size_t count_ = 0;
  size_t end_ = 0;  // of the newest input, in the arena
};

}  // namespace adarare::exec
