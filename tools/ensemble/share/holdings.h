// Which inputs and which features some packs hold.
#pragma once

#include <algorithm>
#include <cstdint>
#include <unordered_set>

#include "tools/ensemble/share/folder.h"

namespace adarare::share {

class Holdings {
 public:
  // An item is judged by its features, and by its bytes only if it has none.
  bool lacks(const Source& source, const Item& item) const {
    if (item.features.empty()) {
      return !keys_.contains(input_key(source.harness, item.kind, item.hash));
    }
    const uint64_t build = build_key(source);
    return std::ranges::any_of(
        item.features, [&](store::Feature feature) { return !keys_.contains(build + feature); });
  }

  // Returns whether its bytes or any of its features were new. Two nodes that find the same bytes
  // may credit them with different features.
  bool add(const Source& source, const Item& item) {
    const size_t before = keys_.size();
    keys_.insert(input_key(source.harness, item.kind, item.hash));
    const uint64_t build = build_key(source);
    for (const store::Feature feature : item.features) keys_.insert(build + feature);
    return keys_.size() > before;
  }

  void add(Holdings&& other) { keys_.merge(other.keys_); }

 private:
  std::unordered_set<uint64_t> keys_;
};

}  // namespace adarare::share
