#include "libadarare/mutate/darwin.h"

#include <algorithm>
#include <bit>
#include <set>

#include "libadarare/mutate/havoc.h"
#include "tests/harness/catch.h"

namespace adarare::mutate {
namespace {

constexpr uint64_t kFamilyInputs = (1 + Darwin::kChildren) * Darwin::kInputsPerMember;

TEST_CASE("DARWIN's children differ from their parent in one operator and are never empty") {
  for (const size_t operators : {2, 22}) {
    Darwin darwin(operators, 1);
    for (uint64_t input = 0; input < 10 * kFamilyInputs; ++input) {
      const OperatorSet set = darwin.next();
      if (input % kFamilyInputs >= 10) continue;
      const OperatorSet parent = darwin.parents()[input / kFamilyInputs % Darwin::kParents];
      CHECK(std::popcount(set.bits ^ parent.bits) == (input % 5 == 0 ? 0 : 1));
      CHECK((!set.empty() && set.bits >> operators == 0));
    }
  }
}

TEST_CASE("DARWIN keeps a parent whose children only equal it") {
  Darwin darwin(22, 2);
  const auto first = darwin.parents();
  for (uint64_t input = 0; input < 11 * kFamilyInputs; ++input) {
    darwin.next();
    darwin.reward();
  }
  CHECK(darwin.parents() == first);
}

TEST_CASE("DARWIN converges on the operators that find things") {
  constexpr uint32_t kUseful = 0b10010010;
  Darwin darwin(8, 3);
  Random random(4);
  for (uint64_t input = 0; input < 100 * kFamilyInputs; ++input) {
    const uint32_t wrong = std::popcount(darwin.next().bits ^ kUseful);
    if (random.chance(1 - wrong / 8.0)) darwin.reward();
  }
  for (const OperatorSet& parent : darwin.parents()) CHECK(parent.bits == kUseful);
}

TEST_CASE("havoc uses only the operators that are switched on") {
  Dictionary tokens;
  tokens.add("T");
  Havoc havoc(tokens, 5);
  REQUIRE(havoc.usable_operators() == kPlainOperators.size() + 2);
  CHECK(Havoc({}, 5).usable_operators() == kPlainOperators.size());

  const OperatorSet invert_or_insert_token =
      OperatorSet().flipped(1).flipped(kPlainOperators.size());
  const std::vector<uint8_t> zeros(8);
  std::set<int> bytes;
  for (int i = 0; i < 1000; ++i) {
    const auto mutant = havoc.mutate_with(invert_or_insert_token, zeros, {}, 100);
    bytes.insert(mutant.begin(), mutant.end());
  }
  CHECK(bytes == std::set<int>{0, 0xff, 'T', 'T' ^ 0xff});
}

}  // namespace
}  // namespace adarare::mutate
