#include <algorithm>
#include <string>
#include <vector>

#include "libadarare/mutate/havoc.h"
#include "tests/harness/catch.h"
#include "tests/mutate/bytes.h"

namespace adarare::mutate {
namespace {

Havoc havoc_with(std::string_view token) {
  Dictionary tokens;
  tokens.add(token);
  return {std::move(tokens), 1};
}

TEST_CASE("a recipe makes exactly its steps and keeps to the limit, whatever the input") {
  Havoc havoc = havoc_with("while");
  Random random(2);
  const std::string text = "\x05 f(a, [1.5, 'b']);\nif (x) { y = \"é\\\"\" }\n)]}\xff";
  uint64_t steps = 0;
  for (int round = 0; round < 100000; ++round) {
    const auto depth = static_cast<uint32_t>(random.below(8));
    const Recipe recipe{static_cast<Group>(round % kGroupCount), depth, 0.2};
    const auto input = bytes_of(text).last(random.below(text.size() + 1));
    const auto donor = bytes_of(text).first(random.below(text.size() + 1));
    const size_t limit = random.below(80);
    const size_t size = havoc.follow(recipe, input, donor, limit).size();
    if (size == 0 || size > std::max<size_t>(limit, 1)) FAIL(size << " bytes, limit " << limit);
    steps += recipe.depth;
  }
  CHECK(havoc.counts().inputs == 100000);
  CHECK(havoc.counts().steps == steps);
}

TEST_CASE("a recipe draws only from its group") {
  Havoc havoc = havoc_with("T");
  const auto mutant = [&](Group group) {
    return text_of(havoc.follow({group, 3, 0.5}, bytes_of("aaaaaaaa"), bytes_of("dddd"), 1000));
  };
  for (int round = 0; round < 1000; ++round) {
    REQUIRE(mutant(Group::kValues).size() == 8);
    REQUIRE(mutant(Group::kSplices).find_first_not_of("ad") == std::string::npos);
    REQUIRE(mutant(Group::kTokens).find_first_not_of("aT") == std::string::npos);
  }
  CHECK(havoc.counts().token_steps == 3000);
}

TEST_CASE("a step of text mostly keeps brackets balanced and the size the same") {
  Havoc havoc = havoc_with("typeof");
  std::string script;
  while (script.size() < 2000)
    script += "function f(a, b) { return g([a, 1], 'x') + b; }\nn = 2;\n";
  constexpr int kRounds = 5000;
  int balanced = 0;
  double growth = 0;
  for (int round = 0; round < kRounds; ++round) {
    const auto mutant = havoc.follow({Group::kText, 1}, bytes_of(script), bytes_of(script), 9999);
    const auto count = [&](Lexeme kind) { return std::ranges::count(mutant, kind, lexeme_of); };
    balanced += count(Lexeme::kOpen) == count(Lexeme::kClose) ? 1 : 0;
    growth += static_cast<double>(mutant.size()) - script.size();
  }
  CHECK(balanced > 0.8 * kRounds);
  CHECK(growth / kRounds < 3);
}

}  // namespace
}  // namespace adarare::mutate
