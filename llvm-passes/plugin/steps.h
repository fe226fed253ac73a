// The plugin that lld loads. entry.cpp registers these steps, and they call the other folders in
// turn. handover.h is how the linker shim gives them their settings.
#pragma once

#include <llvm/IR/Module.h>

namespace adarare::plugin {

// Makes the twin, in the link that is for it. The other steps do nothing there.
bool run_before_optimiser(llvm::Module& module);

// All that happens between link-time optimisation and AFL++'s pass. Returns whether any function
// changed. A failure is reported to the linker, which then fails.
bool run_before_afl(llvm::Module& module);

// All that happens after AFL++'s pass. Returns whether any function changed.
bool run_after_afl(llvm::Module& module);

}  // namespace adarare::plugin
