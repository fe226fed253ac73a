#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace adarare::mutate {

// AFL++'s limit.
inline constexpr size_t kMaxTokenSize = 128;

// Distinct byte strings that mean something to the target, in the order that they were added.
class Dictionary {
 public:
  // Ignores a token that is empty, longer than kMaxTokenSize or already present.
  void add(std::string_view token) {
    if (token.empty() || token.size() > kMaxTokenSize) return;
    if (known_.emplace(token).second) tokens_.emplace_back(token);
  }

  size_t size() const { return tokens_.size(); }
  bool empty() const { return tokens_.empty(); }
  std::string_view operator[](size_t index) const { return tokens_[index]; }

 private:
  std::vector<std::string> tokens_;
  std::set<std::string> known_;
};

}  // namespace adarare::mutate
