// Translates a module into a Program.

#pragma once

#include "llvm-passes/points-to/library.h"
#include "llvm/IR/Instructions.h"

namespace adarare::points_to {

class Builder {
 public:
  explicit Builder(llvm::Module& module);

  Program& program() { return program_; }

  // For the solver: an indirect call has turned out to reach a function without a body.
  void add_outside_call(uint32_t call, ProcedureId callee);

 private:
  void declare(llvm::Function& function);
  void add_entry_points(const llvm::Module& module);
  void add_body(ProcedureId id);
  void add_parameters(const Procedure& procedure);
  void add_instruction(const llvm::Instruction& instruction);
  void add_exchange(const llvm::Instruction& instruction, const llvm::Value* stored);
  Pointer add_alloca(const llvm::AllocaInst& alloca);

  void add_call(const llvm::CallBase& call);
  void add_call_of_body(const llvm::CallBase& call, const llvm::Function* callee);
  void add_intrinsic(const llvm::CallBase& call, const LibraryCall& operands);
  void add_masked_access(const llvm::CallBase& call);
  Pointer load_relative(const llvm::Value* table);

  Nodes add_nodes(size_t count);
  Words load(Pointer address, llvm::Type* type);
  void store(Pointer address, const llvm::Value* value, Access::Kind kind);
  Signature signature_of(llvm::Type* result, llvm::ArrayRef<llvm::Type*> arguments) const;
  Procedure& procedure() { return program_.procedures[point_.procedure]; }

  const llvm::DataLayout& layout_;
  Sanitizers sanitizers_;
  Program program_;
  Values values_;
  Library library_;
  Point point_;  // Of the instruction in hand.
  std::vector<const llvm::PHINode*> phis_;
};

}  // namespace adarare::points_to
