// Recognises what sanitizers and AFL++ add to a program, so that the analysis sees the program.

#pragma once

#include <string_view>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

namespace adarare::points_to {

// ASan packs a function's variables into one frame, which may be on the stack or on its own heap,
// and reaches them by integer arithmetic. It describes the layout in a string, for its reports.
struct AsanFrame {
  struct Variable {
    int64_t offset;
    int64_t size;
    std::string_view name;
  };

  const llvm::Value* base;
  std::vector<Variable> variables;  // By offset. Never empty.
};

// A symbol of a sanitizer's or of AFL++'s run time. These neither keep nor change pointers, except
// for __asan_memcpy and its kin.
bool is_instrumentation(std::string_view symbol);

class Sanitizers {
 public:
  explicit Sanitizers(const llvm::Module& module);

  // A function has several after others are inlined into it.
  std::vector<AsanFrame> frames(const llvm::Function& function) const;

  bool is_padded(const llvm::GlobalVariable& global) const { return sizes_.count(&global) != 0; }
  int64_t size_without_padding(const llvm::GlobalVariable& global) const;
  const llvm::Constant* initialiser_without_padding(const llvm::GlobalVariable& global) const;

  // The step that turns an address into one in shadow memory.
  bool computes_shadow(const llvm::Operator& operation) const;

 private:
  void read_global_descriptor(const llvm::Constant& descriptor);

  const llvm::DataLayout& layout_;
  bool has_asan_;
  llvm::DenseMap<const llvm::GlobalObject*, int64_t> sizes_;
};

}  // namespace adarare::points_to
