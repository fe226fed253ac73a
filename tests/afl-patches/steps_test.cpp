#include <array>
#include <cmath>
#include <set>
#include <vector>

#include "libadarare/support/random.h"
#include "tests/harness/catch.h"

extern "C" {
#include "afl-patches/glue/adarare_steps.h"
}

namespace adarare {
namespace {

enum Operator : uint32_t {
  kFlip,
  kSplice,
  kOverwriteGiven,
  kInsertGiven,
  kOverwriteLearnt,
  kInsertLearnt,
};

// A havoc loop that, like AFL++'s, draws again whenever an operator does not fit.
struct HavocLoop {
  void run(double share) {
    const adarare_operators operators{table.data(),
                                      static_cast<uint32_t>(table.size()),
                                      {given, kOverwriteGiven, kInsertGiven},
                                      {learnt, kOverwriteLearnt, kInsertLearnt},
                                      glue_random_below,
                                      this};
    for (int input = 0; input < 20000; ++input) {
      const uint32_t stacked = 1 + input / 2 % 4;
      adarare_begin_input(&steps, {stacked, share});
      for (uint32_t step = 0; step < stacked; ++step) {
        uint32_t choice = 0;
        do {
          const uint32_t drawn = table[random.below(table.size())];
          choice = adarare_choose_operator(&steps, &operators, step, drawn);
          overruled += choice != drawn;
        } while (!fits(choice));
        ++applied[choice];
      }
    }
    REQUIRE(steps.inputs == 20000);
    REQUIRE(steps.steps == 50000);
    REQUIRE(steps.token_steps == 50000 - applied[kFlip] - applied[kSplice]);
  }

  bool fits(uint32_t choice) const {
    if (misfits.contains(choice)) return false;
    return choice <= kSplice || (choice <= kInsertGiven ? given : learnt) > 0;
  }

  static uint32_t glue_random_below(void* self, uint32_t limit) {
    auto* loop = static_cast<HavocLoop*>(self);
    ++loop->glue_draws;
    return loop->random.below(limit);
  }

  std::vector<uint32_t> table{
      kFlip, kFlip, kFlip, kSplice, kOverwriteGiven, kInsertGiven, kOverwriteLearnt, kInsertLearnt};
  uint32_t given = 3, learnt = 3000;
  std::set<uint32_t> misfits;

  adarare_steps steps{};
  std::array<double, 6> applied{};
  int overruled = 0, glue_draws = 0;
  Random random{1};
};

TEST_CASE("the planned share of steps uses a token whatever is retried") {
  const double share = GENERATE(0.0, 0.05, 0.45, 1.0);
  HavocLoop loop;
  SECTION("everything fits") {}
  SECTION("only given tokens") { loop.learnt = 0; }
  SECTION("only learnt tokens") { loop.given = 0; }
  SECTION("tokens longer than the input") { loop.misfits = {kOverwriteGiven, kOverwriteLearnt}; }
  SECTION("nothing to splice with") { loop.misfits = {kSplice}; }
  loop.run(share);
  CHECK(loop.steps.token_steps / 50000.0 ==
        Approx(share).margin(4 * std::sqrt(share * (1 - share) / 50000)));
}

TEST_CASE_METHOD(HavocLoop, "pools are drawn evenly and other operators keep their proportions") {
  run(0.4);
  for (const auto token : {kOverwriteGiven, kInsertGiven, kOverwriteLearnt, kInsertLearnt}) {
    CHECK(applied[token] == Approx(5000).epsilon(0.06));
  }
  CHECK(applied[kFlip] / applied[kSplice] == Approx(3).epsilon(0.06));
}

TEST_CASE_METHOD(HavocLoop, "without a share or tokens the host chooses and steps are counted") {
  SECTION("no share") {
    misfits = {kOverwriteGiven};
    run(GENERATE(-1.0, std::nan("")));
    CHECK(steps.token_steps == Approx(50000 * 3.0 / 7).epsilon(0.03));
  }
  SECTION("no tokens") {
    given = learnt = 0;
    run(0.5);
  }
  CHECK(overruled == 0);
  CHECK(glue_draws == 0);
}

TEST_CASE_METHOD(HavocLoop, "a share that cannot be met does not stall the host") {
  SECTION("no token fits") {
    misfits = {kOverwriteGiven, kInsertGiven, kOverwriteLearnt, kInsertLearnt};
    run(0.1);
    CHECK(steps.token_steps == 0);
  }
  SECTION("the table holds only tokens") {
    table = {kInsertGiven};
    run(0.9);
    CHECK(steps.token_steps == 50000);
  }
}

}  // namespace
}  // namespace adarare
