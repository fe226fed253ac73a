#pragma once

#include <llvm/IR/Module.h>

namespace adarare::comparisons {

// Adds the memory for the log and the sites' bytes, all zero, and a constructor that puts the
// fuzzer's segment in its place. So a site's byte has an address that is known at the link.
llvm::GlobalVariable* add_area(llvm::Module& module, size_t site_count, uint64_t key);

}  // namespace adarare::comparisons
