// Gives ordinary bitcode AddressSanitizer's checks at link time, which makes a program's twin.
// docs/sanitizers.md says what a twin sees and what it misses.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

namespace adarare::twin {

// Must come before link-time optimisation, which would remove some errors before they are checked.
// `ignore_list` names a file in the format of clang's -fsanitize-ignorelist.
llvm::Error add_address_checks(llvm::Module& module, llvm::StringRef ignore_list);

// These two also serve a true ASan build.

// Sends reports of bad reads through runtime/repeats/, which must be in the link. Only code that
// can go on after a report, and has frame pointers, is changed. Returns whether any was.
bool divert_bad_reads(llvm::Module& module);

// Has a harness work on a copy of its input that ends where the input does. AFL++'s driver passes
// a large buffer, in which a read past the input goes unseen. Returns false if the module has no
// harness, or no AddressSanitizer.
bool copy_harness_input(llvm::Module& module);

}  // namespace adarare::twin
