#include "tools/results/triage/crash_report.h"

#include <csignal>

#include "libadarare/exec/target.h"
#include "tests/harness/catch.h"
#include "tests/harness/scratch_folder.h"
#include "tools/results/triage/minimize.h"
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
  CHECK(crash->freed.at(0).module == "/other");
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

TEST_CASE("an uncaught exception gives its own words") {
  CHECK(read_crash("terminate called after throwing an instance of 'E'\n  what():  no header\n",
                   SIGABRT)
            ->message.ends_with("'E': no header"));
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

TEST_CASE("a fault keeps its whole name") {
  const auto race = read_crash(
      "WARNING: ThreadSanitizer: data race (pid=9)\n  Write of size 4 at 0x1 by thread T1:\n"
      "    #0 0x2  (/a+0x2)\n\nSUMMARY: ThreadSanitizer: data race (/a+0x2) in work\n",
      kExitedWithOne);
  CHECK(race->fault == "data-race");
  CHECK(race->access.size == 4);
  CHECK(read_crash("==1== ERROR: libFuzzer: fuzz target exited\n"
                   "SUMMARY: libFuzzer: fuzz target exited\n",
                   kExitedWithOne)
            ->fault == "fuzz-target-exited");
  CHECK(read_crash("==1== ERROR: libFuzzer: timeout after 2 seconds\n", kExitedWithOne)->fault ==
        kTimeout);
}

TEST_CASE("undefined behaviour is the fault only if it ended the run") {
  const std::string warning =
      "a.c:3:9: runtime error: shift exponent 60 is too large\n"
      "SUMMARY: UndefinedBehaviorSanitizer: invalid-shift-exponent a.c:3:9 in \n";
  CHECK_FALSE(read_crash(warning, kExitedWithOne));
  CHECK(read_crash(warning + "==1==ERROR: AdaRare: deadly signal\n", SIGFPE)->fault == "SIGFPE");
  const auto fatal = read_crash(warning, exec::kReportStatus << 8);
  CHECK(fatal->fault == "invalid-shift-exponent");
  CHECK(fatal->line == 3);
}

TEST_CASE("a bad address is graver the more that it could do") {
  const auto level = [](const char* kind, uint64_t address) {
    return severity_of({.fault = "SIGSEGV", .access = {kind}, .address = address}).level;
  };
  CHECK(level("WRITE", 8) == Level::kLow);
  CHECK(level("READ", 0x41414141) == Level::kMedium);
  CHECK(level("WRITE", 0x41414141) == Level::kHigh);
  CHECK(level("CALL", 0x41414141) == Level::kHigh);
  CHECK(severity_of({.fault = "SIGABRT", .message = "free(): invalid pointer"}).level ==
        Level::kHigh);
}

TEST_CASE("a function has one bare name, whether or not it was inlined") {
  for (const char* name : {"get", "get<int>", "int a::B<int (*)(char)>::get<int>(int) const",
                           "(anonymous namespace)::get[abi:cxx11](std::pair<int, int>)"}) {
    CHECK(bare_name(name) == "get");
  }
  CHECK(bare_name("a::operator<(a const&)") == bare_name("operator<"));
}

TEST_CASE("minimising leaves only the bytes that matter, in few runs") {
  std::string input(100'000, '.');
  input[7] = 'a';
  input[77'777] = 'b';
  int runs = 0;
  const auto fails = [&](const std::string& each) {
    return ++runs, each.find('b', each.find('a')) != std::string::npos;
  };
  const Minimized whole = minimize(input, fails, [] { return true; });
  CHECK((whole.input == "ab" && whole.is_minimal && runs < 100));
  CHECK_FALSE(minimize(input, fails, [] { return false; }).is_minimal);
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
                     .bugs = {{.id = "0a",
                               .failure = {.id = "0b",
                                           .fault = "SEGV",
                                           .access = {"READ", 4},
                                           .stack = {{"f", "f.c", 3, "", 2}, {"g"}},
                                           .source = {{3, "x"}},
                                           .severity = {Level::kHigh, "why"}},
                               .inputs = {"a"},
                               .input_hashes = {UINT64_MAX}},
                              {.id = "0c",
                               .failure = {.fault = "SIGILL"},
                               .state = State::kFixed,
                               .tally = {.fixed = 2},
                               .first_seen_run_time_ms = 5}},
                     .not_reproduced = {{"b", "why"}}});
  out.write(kBugsFile, json);
  CHECK(findings_json(*read_findings(out.path())) == json);
  out.write(kBugsFile, json.substr(0, 40));
  CHECK_THROWS_WITH(read_findings(out.path()), ContainsSubstring("Run `adarare triage` again"));
}

}  // namespace
}  // namespace adarare::triage
