#include "libadarare/exec/single_run.h"

#include "libadarare/support/error.h"
#include "tests/harness/catch.h"
#include "tests/harness/scratch_folder.h"

namespace adarare::exec {
namespace {

std::string output_of(const Target& target, const std::filesystem::path& input) {
  const SingleRun run = run_once(target, input, {}, std::atomic<bool>());
  return run.ending == Ending::kEnded ? last_words(run.output) : "timed out";
}

TEST_CASE("a target gets its input as @@, on standard input, or in its fixed file") {
  const testing::ScratchFolder folder;
  const std::filesystem::path input = folder.write("input", "given");
  const std::filesystem::path fixed = folder.path() / "fixed";
  const Limits patient{.timeout_ms = 60'000};
  std::vector<Target> targets = {{{"sh", "-c", "echo; cat @@ -"}, patient},
                                 {{"sh", "-c", "echo; cat"}, patient},
                                 {{"sh", "-c", "echo; cat \"$0\" -", fixed}, patient}};
  targets.back().input_file = fixed;
  for (const Target& target : targets) {
    CHECK(output_of(target, input) == ", saying: given");
    std::filesystem::remove(fixed);
    const std::string line = target.shell_command(input, {}, "");
    CHECK(output_of({{"sh", "-c", line}, patient}, folder.write("empty", "")) == ", saying: given");
  }
}

TEST_CASE("a single run ends at its time limit, and a missing program is refused at once") {
  const testing::ScratchFolder folder;
  CHECK(output_of({{"sleep", "600"}, {.timeout_ms = 20}}, folder.write("empty", "")) ==
        "timed out");
  CHECK_THROWS_AS(Target({"no such program"}, {}), Error);
}

TEST_CASE("a fork server survives what UBSan does, unless it is told not to") {
  Target target({"true"}, {});
  const auto options = [&] { return target.fork_server("input").environment.at("UBSAN_OPTIONS"); };
  target.variables.set("UBSAN_OPTIONS", "");
  CHECK(options() == "abort_on_error=1:symbolize=0");
  target.variables.set("UBSAN_OPTIONS", "halt_on_error=1");
  CHECK(options().ends_with(":halt_on_error=1"));
}

}  // namespace
}  // namespace adarare::exec
