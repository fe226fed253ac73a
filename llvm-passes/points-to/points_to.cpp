#include "llvm-passes/points-to/points_to.h"

#include "llvm-passes/points-to/builder.h"
#include "llvm-passes/points-to/staging.h"

namespace adarare::points_to {

struct Analysis::Results {
  explicit Results(llvm::Module& module) : builder(module) {}

  void solve_andersen(const Limits& limits) {
    auto andersen = std::make_unique<Solver>(
        program, Budget(limits.andersen_steps, limits.bytes),
        [this](uint32_t call, ProcedureId callee) { builder.add_outside_call(call, callee); });
    const bool solved = andersen->solve();
    cost.andersen_steps = andersen->budget().steps();
    cost.bytes = andersen->budget().bytes();
    if (solved) solver = std::move(andersen);
  }

  void solve_flow(const Limits& limits) {
    // This stage solves the same constraints and more.
    if (cost.andersen_steps > limits.flow_steps) return;
    Budget budget(limits.flow_steps, limits.bytes);
    budget.allocate(cost.bytes);
    if (std::optional<Versions> versions = make_versions(program, *solver, budget)) {
      auto flow = std::make_unique<Solver>(program, budget, std::move(*versions));
      const bool solved = flow->solve();
      budget = flow->budget();
      if (solved) {
        solver = std::move(flow);
        precision = Precision::kFlow;
      }
    }
    cost.flow_steps = budget.steps();
    cost.bytes = budget.bytes();
  }

  Builder builder;
  Program& program = builder.program();
  std::unique_ptr<Solver> solver;  // Of the last stage that finished.
  llvm::DenseMap<const llvm::CallBase*, uint32_t> indirect_calls;
  Precision precision = Precision::kAndersen;
  Cost cost;
};

Analysis::Analysis(llvm::Module& module, Precision precision, Limits limits)
    : results_(std::make_unique<Results>(module)) {
  results_->solve_andersen(limits);
  if (!complete()) return;
  if (precision == Precision::kFlow) results_->solve_flow(limits);

  const std::vector<Call>& calls = results_->program.calls;
  for (uint32_t i = 0; i < calls.size(); ++i) {
    if (calls[i].callee == kNone || calls[i].instruction == nullptr) continue;
    results_->indirect_calls[calls[i].instruction] = i;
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
