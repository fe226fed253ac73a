// Makes the operands of a program's comparisons observable, in the binary that is fuzzed.
//
// Each site tests one byte, and calls a recorder only while the fuzzer has set it. The sites are
// chosen before AFL++'s pass, when all code is still the program's. They are instrumented after
// it, so that the tests get no edge ids. docs/comparisons.md has the formats.
//
// site.h recognises the comparisons, chooses among them and stores their table. recorders.h adds
// the code and the memory that they report through, built with emitter.h.
#pragma once

#include <llvm/IR/Module.h>

namespace adarare::comparisons {

// Adds only metadata. `afl_version` is 404 for 4.04c.
void mark_sites(llvm::Module& module, int afl_version);

// Instruments the marked sites and embeds their table. Returns whether there were any.
bool instrument_sites(llvm::Module& module);

}  // namespace adarare::comparisons
