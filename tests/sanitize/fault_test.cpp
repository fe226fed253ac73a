#include "libadarare/sanitize/fault.h"

#include <fmt/core.h>

#include "tests/harness/catch.h"

namespace adarare::sanitize {
namespace {

// A frame is an offset in the program, or 0 for one in libc.
std::string report(std::string_view name, const std::vector<int>& frames,
                   std::string_view folder = "/tmp/a b") {
  std::string text = fmt::format("==7==ERROR: AddressSanitizer: {} on address 0x60\nREAD\n", name);
  for (const int frame : frames) {
    text += frame == 0
                ? "    #0 0x7f12  (/lib/x86_64-linux-gnu/libc.so.6+0x8a) (BuildId: 0e)\n"
                : fmt::format("    #0 0x55  ({}/target+{:#x}) (BuildId: 0e)\n", folder, frame);
  }
  return text + fmt::format("\nfreed by:\n    #0 0x55  (/target+0x{})\n\n", folder.size()) +
         fmt::format("SUMMARY: AddressSanitizer: {} (/target+0x1)\n", name);
}

Fault fault_at(const std::vector<int>& frames, std::string_view name = "SEGV") {
  return read_fault("twin", report(name, frames));
}

TEST_CASE("a fault is known by its name and its first stack, wherever the program lies") {
  KnownFaults known;
  known.add(fault_at({1, 2, 3}));
  CHECK(known.all().front().name == "SEGV");
  CHECK_FALSE(known.is_new(read_fault("twin", report("SEGV", {0, 0, 1, 2, 3}, "/elsewhere"))));
  CHECK(known.is_new(fault_at({1, 2, 4})));
  CHECK(known.is_new(fault_at({1, 2, 3}, "heap-use-after-free")));
}

TEST_CASE("the last report is the fatal one") {
  const Fault fault = read_fault("twin",
                                 "a.c:3:9: runtime error: signed integer overflow\n"
                                 "    #0 0x1  (/target+0x9)\n"
                                 "SUMMARY: UndefinedBehaviorSanitizer: overflow a.c:3:9\n" +
                                     report("SEGV", {1, 2}));
  CHECK(fault.stack == fault_at({1, 2}).stack);
}

TEST_CASE("the preloaded handler's report counts only where the sanitizer makes none") {
  const auto ours = [](int frame) {
    return fmt::format("==7==ERROR: AdaRare: deadly signal\n    #0 0x55 (/target+{:#x})\n", frame);
  };
  CHECK(read_fault("twin", ours(1)).stack != read_fault("twin", ours(2)).stack);
  CHECK(read_fault("twin", report("SEGV", {1, 2}) + ours(3)).stack == fault_at({1, 2}).stack);
}

TEST_CASE("what the target prints cannot spoil a file's name") {
  CHECK(fault_at({1}, "a-b/../c").name == "a-b");
  CHECK(read_fault("twin", "SUMMARY: AddressSanitizer: made-up\n").name == "crash");
}

TEST_CASE("one site gets only so many inputs") {
  KnownFaults known;
  for (int caller = 3; caller < 1000; ++caller) {
    if (known.is_new(fault_at({1, 2, caller}))) known.add(fault_at({1, 2, caller}));
  }
  CHECK(known.all().size() == KnownFaults::kMostAtOneSite);
  CHECK(known.is_new(fault_at({5, 2, 3})));
}

TEST_CASE("a recursion is one fault, wherever the stack ran out") {
  CHECK(fault_at({9, 8, 1, 2, 1, 2, 1, 2}, "stack-overflow").stack ==
        fault_at({7, 2, 1, 2, 1, 2, 1, 2, 1}, "stack-overflow").stack);
}

}  // namespace
}  // namespace adarare::sanitize
