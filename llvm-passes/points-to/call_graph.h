// The calls that the first stage resolved, and which procedures each one can lead to.

#pragma once

#include <vector>

#include "llvm-passes/points-to/solver.h"
#include "llvm/ADT/BitVector.h"

namespace adarare::points_to {

class CallGraph {
 public:
  // Must not be used if it exhausts the budget.
  CallGraph(const Program& program, const Solver& andersen, Budget& budget);

  // These are indices of the program's calls.
  llvm::ArrayRef<uint32_t> calls_in(ProcedureId caller) const { return calls_in_[caller]; }
  llvm::ArrayRef<uint32_t> calls_of(ProcedureId callee) const { return calls_of_[callee]; }
  llvm::ArrayRef<ProcedureId> callees(uint32_t call) const { return andersen_.callees(call); }

  // By any number of calls, or none.
  bool reaches(ProcedureId from, ProcedureId to) const {
    return component_[to] <= component_[from] && reached_[component_[from]][component_[to]];
  }
  bool is_recursive(ProcedureId procedure) const { return recursive_[procedure]; }

 private:
  const Solver& andersen_;
  std::vector<std::vector<uint32_t>> calls_in_;
  std::vector<std::vector<uint32_t>> calls_of_;
  std::vector<uint32_t> component_;       // Callees have lower numbers.
  std::vector<llvm::BitVector> reached_;  // From component to component.
  std::vector<bool> recursive_;
};

}  // namespace adarare::points_to
