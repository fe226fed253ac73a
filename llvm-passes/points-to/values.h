// The pointers that each value of the IR may carry, as terms of the program's constraints.
//
// Any value as wide as a pointer may carry one, whatever its type: programs keep pointers in
// integers, and the optimiser copies unions as doubles and pairs of fields as vectors.

#pragma once

#include <vector>

#include "llvm-passes/points-to/program.h"
#include "llvm-passes/points-to/sanitizers.h"

namespace adarare::points_to {

// One pointer for each word of a value. Empty if the type cannot carry any.
using Words = llvm::SmallVector<Pointer, 1>;

class Values {
 public:
  Values(const llvm::Module& module, Program& program, const Sanitizers& sanitizers)
      : layout_(module.getDataLayout()), program_(program), sanitizers_(sanitizers) {}

  size_t count_words(llvm::Type* type) const;

  // An instruction or an argument must have been defined. A constant is evaluated on first use, so
  // a global that only a sanitizer refers to never becomes an object.
  Words words(const llvm::Value* value);
  Pointer pointer(const llvm::Value* value);

  void define(const llvm::Value* value, Words words);
  void define_procedure(const llvm::Function& function, ProcedureId procedure);
  // Replaces the frame by its variables.
  void define_frame(const AsanFrame& frame, ProcedureId procedure);
  bool is_frame(Pointer pointer) const {
    return pointer && pointer.offsets.is_zero() && frames_.count(pointer.node) != 0;
  }
  bool is_defined(const llvm::Value* value) const { return words_.count(value) != 0; }
  ProcedureId procedure(const llvm::Function& function) const {
    return procedures_.lookup(&function);
  }

  // The result of an instruction or a constant expression that does not touch memory.
  Words compute(const llvm::Operator& operation);
  // The result of arithmetic, by its opcode.
  Words compute_arithmetic(unsigned opcode, const llvm::Value* left, const llvm::Value* right);

  // Memory that a library owns, and that holds only pointers into itself.
  Pointer library_memory(std::string_view name);

  // Adds the initialisers of the globals that have been used.
  void initialise_globals();

 private:
  struct Frame {
    std::vector<AsanFrame::Variable> variables;
    std::vector<Pointer> addresses;
  };

  Words evaluate(const llvm::Constant& constant);
  Pointer add_global(const llvm::GlobalValue& global);
  Pointer add_text(const llvm::GlobalVariable& variable);
  void initialise(Pointer address, const llvm::Constant& content);
  Pointer move(Pointer pointer, const Offsets& by, int64_t constant_part);
  Words compute_address(const llvm::GEPOperator& gep);
  Words compute_vector(const llvm::Operator& operation);
  Words compute_aggregate(const llvm::Operator& operation);
  int64_t offset_in(llvm::Type* aggregate, llvm::ArrayRef<unsigned> indices) const;

  const llvm::DataLayout& layout_;
  Program& program_;
  const Sanitizers& sanitizers_;
  llvm::DenseMap<const llvm::Value*, Words> words_;
  llvm::DenseMap<const llvm::Function*, ProcedureId> procedures_;
  llvm::DenseMap<Node, Frame> frames_;
  llvm::DenseMap<llvm::StringRef, Pointer> library_memory_;
  // Constants that hold no pointers, by content.
  llvm::DenseMap<const llvm::Constant*, Pointer> texts_;
  std::vector<const llvm::GlobalVariable*> uninitialised_;
};

}  // namespace adarare::points_to
