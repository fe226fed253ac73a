// How the library speaks to the user of afl-fuzz.
#pragma once

#include <cstdio>
#include <string_view>

namespace adarare::engine {

inline void warn(std::string_view text) noexcept {
  std::fprintf(stderr, "[!] AdaRare: %.*s\n", static_cast<int>(text.size()), text.data());
}

// Reports the first failure of a kind that may recur at every window, or every execution.
class WarnOnce {
 public:
  void operator()(const char* problem) noexcept {
    if (!warned_) std::fprintf(stderr, "[!] AdaRare: %s. Fuzzing goes on.\n", problem);
    warned_ = true;
  }

 private:
  bool warned_ = false;
};

}  // namespace adarare::engine
