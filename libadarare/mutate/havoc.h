// Havoc makes a stack of small random changes to one input. The changes are the operators of
// operators.h, in groups: values, blocks, splices, dictionary tokens, and text. It knows nothing of
// seeds or coverage: its caller says how deep the stack is and which operators to draw from, as the
// tuner and DARWIN (darwin.h) do, or leaves both to chance.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "libadarare/mutate/dictionary.h"
#include "libadarare/mutate/mutant.h"
#include "libadarare/mutate/operator_choice.h"
#include "libadarare/mutate/operator_set.h"
#include "libadarare/mutate/text_units.h"
#include "libadarare/support/random.h"

namespace adarare::mutate {

struct HavocKnobs {
  double token_share;   // Of the applied steps, from 0 to 1, as long as there are tokens that fit.
  double stack_factor;  // Multiplies the mean number of steps.
};

// Which operators to draw from. kMixed is what Havoc::mutate() uses: all but those of kText.
enum class Group : uint8_t { kMixed, kValues, kBlocks, kSplices, kTokens, kText };
inline constexpr size_t kGroupCount = 6;

struct Recipe {
  Group group;
  uint32_t depth;      // The number of steps.
  double token_share;  // As in HavocKnobs, of the steps that are drawn from the mix.
};

// Running totals.
struct HavocCounts {
  uint64_t inputs = 0;
  uint64_t steps = 0;
  uint64_t token_steps = 0;
};

class Havoc {
 public:
  using Bytes = std::span<const uint8_t>;

  Havoc(Dictionary tokens, uint64_t seed);

  // Returns a mutant of 1 to min(max_size, kMaxInputSize) bytes; a longer input loses its end
  // first, and a max_size of 0 counts as 1. `donor` is another input to splice from, or empty.
  // The result is valid until the next call, and has writable slack after it. Never allocates.
  std::span<uint8_t> mutate(Bytes input, Bytes donor, size_t max_size,
                            const HavocKnobs& knobs) noexcept;

  // The same, drawing evenly from `operators`, which must not be empty.
  std::span<uint8_t> mutate_with(OperatorSet operators, Bytes input, Bytes donor,
                                 size_t max_size) noexcept;

  // The same as mutate(), to a recipe. A step that its group cannot make, for want of a donor,
  // tokens or room, is drawn from the mix.
  std::span<uint8_t> follow(const Recipe& recipe, Bytes input, Bytes donor,
                            size_t max_size) noexcept;

  // How many of an OperatorSet's bits are of use: the last ones need tokens.
  size_t usable_operators() const {
    return kPlainOperators.size() + (tokens_.empty() ? 0 : kTokenOperators.size());
  }

  const HavocCounts& counts() const { return counts_; }

 private:
  template <typename Depth, typename Step>
  std::span<uint8_t> stack(Bytes input, Bytes donor, size_t max_size, Depth depth, Step step);
  bool apply(Group group, const Workbench& bench);
  bool apply_mixed(const Workbench& bench, double token_share);

  Dictionary tokens_;
  Random random_;
  Mutant mutant_;
  std::array<OperatorChoice, kGroupCount> groups_;
  HavocCounts counts_;
};

}  // namespace adarare::mutate
