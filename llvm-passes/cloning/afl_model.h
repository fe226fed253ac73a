// Predicts what AFL++'s LTO pass, which runs next, will do to a module: which functions it
// instruments, and how many entries of the map each takes. Nothing here changes the module.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/IR/Module.h>

#include <cstdint>
#include <string>
#include <vector>

#include "llvm-passes/cloning/instrument_list.h"

namespace adarare::cloning {

// The first release that is known to count the lanes of a vector select soundly. From earlier ones,
// workarounds/ hides those selects.
inline constexpr int kAflCountsLanesSoundly = 435;

class AflModel {
 public:
  // `version` is 404 for 4.04c.
  AflModel(const llvm::Module& module, int version);

  // Whether the function is part of a sanitizer, of AFL++ or of the start-up code.
  bool is_tooling(const llvm::Function& function) const;

  // Whether the function gets edge ids, with the help of workarounds/ if need be.
  bool instruments(const llvm::Function& function) const;

  // Whether AFL++ by itself would skip such a function: for its name, or because an allow list
  // names only code within it.
  bool would_overlook(const llvm::Function& function) const;

  // 0 for a function that is not instrumented.
  uint64_t edges(llvm::Function& function) const;

  const InstrumentList& list() const { return list_; }

 private:
  int version_;
  InstrumentList list_;
  std::vector<std::string> constructors_;
};

// How many ids that version of AFL++ (404 for 4.04c) gives a function that it instruments.
uint64_t count_edges(llvm::Function& function, int afl_version);

}  // namespace adarare::cloning
