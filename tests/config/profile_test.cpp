#include "libadarare/config/profile.h"

#include <sys/stat.h>

#include "libadarare/config/settings.h"
#include "tests/harness/catch.h"
#include "tests/harness/scratch_folder.h"

namespace adarare::config {
namespace {

TEST_CASE("a profile reads the same however it was typed or saved") {
  for (const char* text : {"A=1.5\nB=x\n", "A=1.5\r\nB=x\r\n", "\uFEFFA=1.5\nB=x",
                           "export A=1.5\nexport\tB=x\nexport A\n", "A = \"1.5\"\n  B='x'  \n",
                           "# note\n\nA=1.5 # it's \"odd\n\nB=\"x\";\t# more\n"}) {
    const std::vector<Assignment> read = parse_profile(text, "p");
    INFO(text);
    REQUIRE(read.size() == 2);
    CHECK(read[0].name + "=" + read[0].value == "A=1.5");
    CHECK(read[1].name + "=" + read[1].value == "B=x");
  }
}

TEST_CASE("a line that is no assignment is refused with its place") {
  CHECK_THROWS_WITH(parse_profile("A=1\nB: 2\n", "p"), ContainsSubstring("p:2: cannot read"));
  CHECK_THROWS_WITH(parse_profile("A=\"1\n", "p"), ContainsSubstring("p:1: the quote"));
}

TEST_CASE("a bad value in a profile is refused even when the environment replaces it") {
  const testing::ScratchFolder folder;
  const auto file = folder.write("p.env", "\nAFL_ADARARE_ALPHA=lots\n");
  CHECK_THROWS_WITH(Settings::resolve(Scope::kController,
                                      {{"ADARARE_PROFILE", file}, {"AFL_ADARARE_ALPHA", "1"}}),
                    ContainsSubstring("p.env:2: AFL_ADARARE_ALPHA=lots is not allowed"));
}

TEST_CASE("a line of a profile that does nothing gets a warning") {
  const testing::ScratchFolder folder;
  const auto file = folder.write("p.env", "afl_adarare_mode=off\nAFL_FAST_CAL=1\n");
  const auto warnings =
      Settings::resolve(Scope::kController, {{"ADARARE_PROFILE", file}}).warnings();
  REQUIRE(warnings.size() == 2);
  CHECK_THAT(warnings[0], ContainsSubstring("Did you mean AFL_ADARARE_MODE?"));
  CHECK_THAT(warnings[1], ContainsSubstring("p.env:2: AFL_FAST_CAL has no effect"));
}

TEST_CASE("a profile that can be read only once is refused") {
  const testing::ScratchFolder folder;
  const std::string pipe = folder.path() / "pipe";
  REQUIRE(mkfifo(pipe.c_str(), 0600) == 0);
  CHECK_THROWS_WITH(read_profile(pipe, installed_profiles()), ContainsSubstring("is a pipe"));
}

TEST_CASE("an unknown profile is refused with the names that exist") {
  CHECK_THROWS_WITH(read_profile("shadwo", installed_profiles()),
                    ContainsSubstring("ADARARE_PROFILE=shadwo") && ContainsSubstring(" shadow"));
}

}  // namespace
}  // namespace adarare::config
