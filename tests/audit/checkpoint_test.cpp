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

TEST_CASE("a checkpoint with a sound hash but an impossible arm is refused") {
  const testing::ScratchFolder folder;
  Checkpoint saved;
  saved.state.running.effective_arm = control::kDelegator;
  write_checkpoint(folder.path() / "state", saved);
  CHECK_THROWS_WITH(read_checkpoint(folder.path() / "state"), ContainsSubstring("damaged"));
}

}  // namespace
}  // namespace adarare::audit
