#include "libadarare/audit/checkpoint.h"

#include "tests/audit/recorded_run.h"
#include "tests/harness/catch.h"
#include "tests/harness/scratch_folder.h"

namespace adarare::audit {
namespace {

TEST_CASE("every checkpoint of a campaign of extreme windows reads back exactly") {
  const testing::ScratchFolder folder;
  const char* reward = GENERATE("per_arm", "shared");
  control::Controller controller(
      control::Parameters(testing::settings_with({{"AFL_ADARARE_REWARD", reward}})));
  Random random(3);
  for (int window = 0; window < 50; ++window) {
    const Checkpoint saved = {random.next(), {{random.next(), random.next(), controller.state()}}};
    write_checkpoint(folder.path() / "state", saved);
    const Checkpoint read = read_checkpoint(folder.path() / "state");
    REQUIRE(read.target == saved.target);
    REQUIRE(read.controller == saved.controller);
    controller.close_window(testing::extreme_window(random), random.uniform());
  }
}

TEST_CASE("a section is read only in its own version, and only whole") {
  Sections sections;
  sections.put({"part", 2}, std::vector<bool>{true, false}, std::optional(7));
  std::vector<bool> flags;
  std::optional<int> number;
  CHECK_FALSE(sections.get({"other", 2}, flags, number));
  CHECK_THROWS_WITH(sections.get({"part", 1}, flags, number), ContainsSubstring("version 2"));
  CHECK_THROWS_WITH(sections.get({"part", 2}, flags), ContainsSubstring("damaged"));
  CHECK(sections.get({"part", 2}, flags, number));
  CHECK(flags == std::vector{true, false});
  CHECK(number == 7);
}

TEST_CASE("a checkpoint with a sound hash but an impossible arm is refused") {
  const testing::ScratchFolder folder;
  Checkpoint saved;
  saved.controller.emplace().state.running.effective_arm = control::kDelegator;
  write_checkpoint(folder.path() / "state", saved);
  CHECK_THROWS_WITH(read_checkpoint(folder.path() / "state"), ContainsSubstring("damaged"));
}

}  // namespace
}  // namespace adarare::audit
