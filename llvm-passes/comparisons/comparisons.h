// Makes the operands of a program's comparisons observable, in the binary that is fuzzed.
//
// Each site tests one byte, and calls a recorder only while the fuzzer has set it. The sites are
// chosen before AFL++'s pass, when all code is still the program's. They are instrumented after
// it, so that the tests get no edge ids. docs/comparisons.md has the formats.
//
// Probes are sites too, at indexes, sizes and loops. site.h recognises both sorts, chooses among
// them and stores their table. comparisons.cpp adds the code and the memory that they report
// through.
#pragma once

#include <llvm/IR/Module.h>

namespace adarare::comparisons {

// Adds only metadata. `afl_version` is 404 for 4.04c.
void mark_sites(llvm::Module& module, int afl_version);

struct Options {
  bool has_probes = true;
  bool is_library = false;
};

// Instruments the marked sites and the probes, and embeds their table. A program with none still
// gets the memory, for the sake of its shared libraries.
void instrument_sites(llvm::Module& module, const Options& options);

}  // namespace adarare::comparisons
