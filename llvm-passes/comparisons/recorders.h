// The functions that an armed site calls. Each counts the site's byte down, and appends to the log
// unless it is full. They call nothing, and write only inside the area, whatever it holds.
#pragma once

#include <llvm/IR/Module.h>

namespace adarare::comparisons {

// Adds the memory for the log and the sites' bytes, all zero, and a constructor that puts the
// fuzzer's segment in its place. So a site's byte has an address that is known at the link.
llvm::GlobalVariable* add_area(llvm::Module& module, size_t site_count, uint64_t key);

// void (i32 site, i64 left, i64 right)
llvm::Function* add_integer_recorder(llvm::GlobalVariable& area);

// void (i32 site, ptr left, ptr right, i64 length). Of strings, it stops after a terminator.
llvm::Function* add_bytes_recorder(llvm::GlobalVariable& area, bool of_strings);

}  // namespace adarare::comparisons
