// Predictive context sensitivity.
//
// AFL++'s LTO pass gives every function its own edge ids. So if a call site has a private copy of
// its callee, the fuzzer can tell that caller from the others, at no cost at run time. A copy costs
// as many entries of the map as its original, and the map has room for few. They go to the sites
// where a points-to analysis finds that the callee is handed objects that it gets nowhere else.
//
// The steps: promotion, call_graph, priority, plan, transform, report.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

#include "llvm-passes/cloning/options.h"

namespace adarare::cloning {

struct Summary {
  bool changed_code = false;
  size_t clones = 0;
  uint64_t budget = 0;
  uint64_t edges_before = 0;
  uint64_t edges_after = 0;
  std::vector<std::string> notes;  // what the user asked for and did not get
};

// Runs on the whole program, just before AFL++'s pass. `afl_version` is 404 for 4.04c.
llvm::Expected<Summary> clone_for_context(llvm::Module& module, const Options& options,
                                          int afl_version);

}  // namespace adarare::cloning
