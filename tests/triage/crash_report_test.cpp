#include "tools/results/triage/crash_report.h"

#include <csignal>

#include "tests/harness/catch.h"
#include "tests/harness/scratch_folder.h"
#include "tools/results/triage/stored.h"

namespace adarare::triage {
namespace {

constexpr int kExitedWithOne = 1 << 8;

TEST_CASE("a report gives its fault and only its first stack") {
  const auto crash = read_crash(
      "==7==ERROR: AddressSanitizer: attempting double-free on 0x602 in thread T0:\r\n"
      "    #0 0x55aa  (/a (b)/c d+0x1f) (BuildId: 0e)\r\n"
      "    #1 0x55bb  (<unknown module>)\r\n"
      "    #2 0x55cc  (/lib/libc.so.6+0x2a)\r\n\r\n"
      "freed by thread T0 here:\r\n    #0 0x55dd  (/other+0x3)\r\n"
      "SUMMARY: AddressSanitizer: double-free (/a+0x1f)\r\n",
      kExitedWithOne);
  REQUIRE(crash);
  CHECK(crash->fault == "double-free");
  REQUIRE(crash->stack.size() == 2);
  CHECK(crash->stack[0].module == "/a (b)/c d");
  CHECK(crash->stack[0].offset == 0x1f);
}

TEST_CASE("every way to run out of memory is one fault") {
  CHECK(read_crash("==1== ERROR: libFuzzer: out-of-memory (malloc(9))\n", kExitedWithOne)->fault ==
        kOutOfMemory);
  CHECK(read_crash("terminate called after throwing an instance of 'std::bad_alloc'\n"
                   "==1==ERROR: AdaRare: deadly signal\n",
                   SIGABRT)
            ->fault == kOutOfMemory);
  CHECK(read_crash("", SIGKILL)->fault == kOutOfMemory);
}

TEST_CASE("a target that only complains has not crashed") {
  CHECK_FALSE(read_crash("ERROR: bad header: 3\n", kExitedWithOne));
  CHECK_FALSE(read_crash("ERROR: AddressSanitizer: quoted from the input\n", 0));
  CHECK_FALSE(
      read_crash("==1==WARNING: AddressSanitizer failed to allocate 0x10 bytes\n", kExitedWithOne));
}

TEST_CASE("a target's own words are not taken for a sanitizer's") {
  CHECK_FALSE(read_crash("prog.js:3: runtime error: undefined name\n", kExitedWithOne));
  CHECK_FALSE(read_crash("WARNING: HtmlSanitizer: dropped tag\n", kExitedWithOne));
  CHECK(read_crash("prog.js:3: runtime error: x\n==1==ERROR: AdaRare: deadly signal\n", SIGSEGV)
            ->fault == "SIGSEGV");
}

TEST_CASE("a clone has its original's name") {
  CHECK(without_clone_suffix("parse.pcs.12") == "parse");
  CHECK(without_clone_suffix("parse.57.pcs.1") == "parse");
  CHECK(without_clone_suffix("a::f(int, ...) const (.pcs.3)") == "a::f(int, ...) const");
  CHECK(without_clone_suffix("f(int) [clone .pcs.3]") == "f(int)");
}

TEST_CASE("own code is neither a runtime nor the standard library") {
  const Frame own = {"stbi__load", "/usr/include/stb/stb_image.h", 7, "/my dir/t"};
  CHECK(own_frames({{"operator new(unsigned long)", "", 0, "/my dir/t"},
                    {"abort", "./stdlib/abort.c", 79, "/lib/x86_64-linux-gnu/libc.so.6"},
                    {"std::vector<int>::at", "/usr/include/c++/12/vector", 9, "/my dir/t"},
                    own}) == std::vector{own});
}

TEST_CASE("stored findings read back") {
  const testing::ScratchFolder out;
  CHECK_FALSE(read_findings(out.path()));
  const std::string json =
      findings_json({.crashes = 3,
                     .bugs = {{.fault = "SEGV", .stack = {{"f", "f.c", 3}, {"g"}}, .inputs = {"a"}},
                              {.fault = "SIGILL", .first_seen_run_time_ms = 5}},
                     .not_reproduced = {{"b", "why"}}});
  out.write(kBugsFile, json);
  CHECK(findings_json(*read_findings(out.path())) == json);
  out.write(kBugsFile, json.substr(0, 40));
  CHECK_THROWS_WITH(read_findings(out.path()), ContainsSubstring("Run `adarare triage` again"));
}

}  // namespace
}  // namespace adarare::triage
