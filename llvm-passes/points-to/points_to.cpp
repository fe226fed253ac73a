#include "llvm-passes/points-to/points_to.h"

#include "llvm-passes/points-to/builder.h"
#include "llvm-passes/points-to/solver.h"

namespace adarare::points_to {

struct Analysis::Results {
  explicit Results(llvm::Module& module) : builder(module) {}

  Builder builder;
  Program& program = builder.program();
  std::unique_ptr<Solver> solver;  // Of the last stage that finished.
  llvm::DenseMap<const llvm::CallBase*, uint32_t> indirect_calls;
  Precision precision = Precision::kAndersen;
  Cost cost;
};

Analysis::Analysis(llvm::Module& module, Precision, Limits limits)
    : results_(std::make_unique<Results>(module)) {
  Program& program = results_->program;
  auto andersen = std::make_unique<Solver>(
      program, Budget(limits.andersen_steps, limits.bytes),
      [&](uint32_t call, ProcedureId callee) { results_->builder.add_outside_call(call, callee); });
  const bool solved = andersen->solve();
  results_->cost = {andersen->budget().steps(), 0, andersen->budget().bytes()};
  if (!solved) return;
  results_->solver = std::move(andersen);

  for (uint32_t i = 0; i < program.calls.size(); ++i) {
    const Call& call = program.calls[i];
    if (call.callee != kNone && call.instruction) results_->indirect_calls[call.instruction] = i;
  }
}

Analysis::~Analysis() = default;

std::vector<ObjectId> Analysis::argument_objects(const llvm::CallBase& call) const {
  if (!complete()) return {};
  return results_->solver->objects(results_->program.pointer_arguments.lookup(&call));
}

std::vector<llvm::Function*> Analysis::targets(const llvm::CallBase& call) const {
  const auto found = results_->indirect_calls.find(&call);
  if (found == results_->indirect_calls.end()) return {};
  std::vector<ProcedureId> callees = results_->solver->callees(found->second);
  std::sort(callees.begin(), callees.end());
  std::vector<llvm::Function*> functions;
  for (const ProcedureId callee : callees) {
    if (callee != kOutsideCode) functions.push_back(results_->program.procedures[callee].function);
  }
  return functions;
}

Precision Analysis::precision() const { return results_->precision; }

bool Analysis::complete() const { return results_->solver != nullptr; }

size_t Analysis::object_count() const { return results_->program.objects.size(); }

Origin Analysis::origin(ObjectId object) const { return results_->program.objects[object].origin; }

Cost Analysis::cost() const { return results_->cost; }

}  // namespace adarare::points_to
