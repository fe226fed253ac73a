// Decides which functions can be copied without changing what the program does.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

#include <string_view>

#include "llvm-passes/cloning/afl_model.h"

namespace adarare::cloning {

// The function that a call is sure to reach by name, through casts and aliases. Null for an
// indirect call, and for a function whose body is outside the module.
llvm::Function* direct_callee(const llvm::CallBase& call);

class Obstacles {
 public:
  Obstacles(llvm::Module& module, const AflModel& afl);

  // Why the function must not be cloned, as the report words it. Empty if it may be.
  std::string_view of(const llvm::Function& function) const { return reasons_.lookup(&function); }

  // Whether its code must stay exactly as it is, calls included.
  bool is_frozen(const llvm::Function& function) const { return frozen_.count(&function) != 0; }

 private:
  llvm::SetVector<const llvm::Function*> frozen_;
  llvm::DenseMap<const llvm::Function*, std::string_view> reasons_;
};

}  // namespace adarare::cloning
