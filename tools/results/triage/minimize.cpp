#include "tools/results/triage/minimize.h"

#include <bit>

namespace adarare::triage {

Minimized minimize(std::string input, const std::function<bool(const std::string&)>& still_fails,
                   const std::function<bool()>& may_go_on) {
  // One deletion can make room for another that was refused before, so rounds repeat.
  for (size_t before = 0; input.size() > 1 && input.size() != before;) {
    before = input.size();
    for (size_t block = std::bit_floor(input.size() - 1); block > 0; block /= 2) {
      // From the end, since a program has often not read that far when it fails.
      for (size_t left = (input.size() + block - 1) / block; left-- > 0;) {
        std::string shorter = input;
        if (shorter.erase(left * block, block).empty()) continue;
        if (!may_go_on()) return {input, false};
        if (still_fails(shorter)) input = std::move(shorter);
      }
    }
  }
  return {input, true};
}

}  // namespace adarare::triage
