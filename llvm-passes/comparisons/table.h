#pragma once

#include <llvm/IR/Module.h>

#include "llvm-passes/comparisons/site.h"

namespace adarare::comparisons {

// Stores the sites in the section that comparison_format.h names, and returns the table's key.
uint64_t embed_table(llvm::Module& module, llvm::ArrayRef<Site> sites);

}  // namespace adarare::comparisons
