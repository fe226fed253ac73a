#include "llvm-passes/points-to/call_graph.h"

#include "llvm-passes/points-to/components.h"

namespace adarare::points_to {

CallGraph::CallGraph(const Program& program, const Solver& andersen, Budget& budget)
    : andersen_(andersen),
      calls_in_(program.procedures.size()),
      calls_of_(program.procedures.size()),
      component_(program.procedures.size()),
      recursive_(program.procedures.size()) {
  std::vector<std::vector<ProcedureId>> successors(program.procedures.size());
  for (uint32_t call = 0; call < program.calls.size(); ++call) {
    const ProcedureId caller = program.calls[call].point.procedure;
    calls_in_[caller].push_back(call);
    for (const ProcedureId callee : callees(call)) calls_of_[callee].push_back(call);
    llvm::append_range(successors[caller], callees(call));
    budget.spend(callees(call).size());
    budget.allocate(callees(call).size() * 2 * sizeof(uint32_t));
  }

  const auto successor = [&](ProcedureId caller, size_t n) {
    return n < successors[caller].size() ? successors[caller][n] : kNone;
  };
  for_each_component(successors.size(), successor, [&](llvm::ArrayRef<ProcedureId> members) {
    if (budget.exhausted()) return;
    const uint32_t id = reached_.size();
    for (const ProcedureId member : members) component_[member] = id;
    llvm::BitVector& reached = reached_.emplace_back(id + 1);
    budget.allocate(id / 8);
    for (const ProcedureId member : members) {
      for (const ProcedureId callee : successors[member]) {
        const uint32_t next = component_[callee];
        if (next == id) recursive_[member] = true;
        if (next == id || reached[next]) continue;
        reached |= reached_[next];
        budget.spend(next / 1024);
      }
    }
    reached.set(id);
  });
}

}  // namespace adarare::points_to
