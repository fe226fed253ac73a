// Links with a fuzzer's driver: the library that has main() and calls the harness.
#pragma once

#include "libadarare/support/process.h"

namespace adarare::cc {

// A harness may have its own main(), which hands a callback to LLVMFuzzerRunDriver. libFuzzer then
// brings a second main(), and later releases of AFL++ miss LLVMFuzzerTestOneInput. If one of the
// objects is such a harness, this changes the linker's words so that neither happens.
void make_way_for_own_main(Command& words);

// In a harness with MSan, routes AFL++'s driver through runtime/msan_driver.c.
void unpoison_drivers_input(Command& words);

// `adarare build` has clang run this as `ld` for the families that do not use the wrapper. It calls
// make_way_for_own_main() and drop_unreachable_counters(), and becomes the ld on PATH.
[[noreturn]] void become_system_linker(const Command& arguments);

}  // namespace adarare::cc
