#pragma once

#include <string>
#include <vector>

#include "llvm-passes/points-to/points_to.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/JSON.h"

namespace adarare::points_to {

std::vector<llvm::CallBase*> calls_in(llvm::Module& module);

// A variable's name, or `line N` for an allocating call.
std::string describe(const Origin& origin);

// Makes the program tell targets/truth.c of every allocation, pointer argument and indirect callee.
// Returns the name of each allocation site, and what each precision predicts for each check.
llvm::json::Object watch(llvm::Module& module);

}  // namespace adarare::points_to
