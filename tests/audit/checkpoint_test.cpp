#include "libadarare/audit/checkpoint.h"

#include "tests/audit/recorded_run.h"
#include "tests/harness/catch.h"
#include "tests/harness/scratch_folder.h"

namespace adarare::audit {
namespace {

TEST_CASE("a checkpoint reads back exactly") {
  const testing::ScratchFolder folder;
  const Checkpoint saved = {.window = 200,
                            .epoch = 3,
                            .target = 0xfedcba9876543210,
                            .state = testing::RecordedRun(folder.path()).windows(200).state(),
                            .coverage = {.edges = {{5, 0x81, 1ULL << 40}},
                                         .seeds = {{{1, 2, 0.1, 4, true}, {5, 9}}, {}}}};
  write_checkpoint(folder.path() / "state", saved);
  CHECK(read_checkpoint(folder.path() / "state") == saved);
}

coverage::SavedCoverage random_coverage(Random& random) {
  const auto edge = [&] { return static_cast<exec::EdgeId>(random.below(1 << 29)); };
  coverage::SavedCoverage saved;
  saved.edges.resize(random.below(50));
  for (auto& record : saved.edges) record = {edge(), uint8_t(random.next()), random.next()};
  saved.seeds.resize(random.below(20));
  for (auto& [seed, edges] : saved.seeds) {
    seed = {random.next(), random.next(), random.uniform(), random.next(), random.chance(0.5)};
    edges.resize(random.below(10));
    std::generate(edges.begin(), edges.end(), edge);
  }
  return saved;
}

TEST_CASE("every checkpoint of a campaign of extreme windows reads back exactly") {
  const testing::ScratchFolder folder;
  control::Controller controller(control::Parameters(testing::settings_with({})));
  Random random(3);
  for (int window = 0; window < 200; ++window) {
    const Checkpoint saved = {random.next(), random.next(), random.next(), controller.state(),
                              random_coverage(random)};
    write_checkpoint(folder.path() / "state", saved);
    REQUIRE(read_checkpoint(folder.path() / "state") == saved);
    controller.close_window(testing::extreme_window(random), random.uniform());
  }
}

TEST_CASE("a checkpoint with a sound hash but an impossible arm is refused") {
  const testing::ScratchFolder folder;
  Checkpoint saved;
  saved.state.running.effective_arm = control::kDelegator;
  write_checkpoint(folder.path() / "state", saved);
  CHECK_THROWS_WITH(read_checkpoint(folder.path() / "state"), ContainsSubstring("damaged"));
}

}  // namespace
}  // namespace adarare::audit
