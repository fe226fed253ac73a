// The functions that an armed site calls. Each counts the site's byte down, and appends to the log
// unless it is full. They call nothing, and write only inside the area, whatever it holds.
#pragma once

#include <llvm/IR/Module.h>

namespace adarare::comparisons {

// void (i32 site, i64 left, i64 right)
llvm::Function* add_integer_recorder(llvm::GlobalVariable& area);

// void (i32 site, ptr left, ptr right, i64 length). Of strings, it stops after a terminator.
llvm::Function* add_bytes_recorder(llvm::GlobalVariable& area, bool of_strings);

}  // namespace adarare::comparisons
