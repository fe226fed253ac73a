// A short, seeded form of what scripts/fuzz-parsers does with coverage.
#include "tests/parsers/harness/parsers.h"

#include "libadarare/mutate/havoc.h"
#include "tests/harness/catch.h"

namespace adarare::testing {
namespace {

TEST_CASE("every parser accepts its seeds, and reads each mutant or refuses it with an Error") {
  constexpr int kMutants = 500;
  mutate::Havoc havoc({}, 1);
  for (const Parser& parser : parsers()) {
    INFO(parser.name);
    int accepted = 0;
    for (const std::string& text : parser.seeds()) {
      const std::vector<uint8_t> seed(text.begin(), text.end());
      REQUIRE(parser.accepts(seed));
      for (int i = 0; i < kMutants; ++i) {
        const mutate::Recipe recipe = {mutate::Group::kMixed, 1U + i % 4};
        accepted += parser.accepts(havoc.follow(recipe, seed, seed, 2 * seed.size())) ? 1 : 0;
      }
    }
    CHECK(accepted > 0);
  }
}

}  // namespace
}  // namespace adarare::testing
