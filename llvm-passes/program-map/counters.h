// Finds the ids that AFL++ gave out, in the code that it emitted. Predicting them instead would
// mean following every change to its pruning, its numbering and its lists.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/Module.h>

#include <cstdint>
#include <optional>

namespace adarare::program_map {

struct Counter {
  enum class Kind {
    kBlock,     // one id, counted at the top of a block
    kChoice,    // one id for each outcome of a decision that is made without a branch
    kComputed,  // AFL++'s own context modes and IJON work the index out at run time
  };

  Kind kind = Kind::kComputed;
  llvm::SmallVector<uint32_t, 2> ids;
  const llvm::Instruction* decision = nullptr;  // of a choice
};

class CounterFinder {
 public:
  explicit CounterFinder(const llvm::Module& module);

  // Nothing unless the instruction writes to the coverage map.
  std::optional<Counter> counter_at(const llvm::Instruction& instruction) const;

  // The size that the program will report to afl-fuzz, or 0 if AFL++ was told not to store it.
  uint32_t declared_map_size() const { return declared_map_size_; }

 private:
  bool is_map(const llvm::Value* pointer) const;

  const llvm::Value* map_pointer_;
  uint64_t fixed_address_;  // AFL_LLVM_MAP_ADDR, or 0
  uint32_t declared_map_size_;
};

}  // namespace adarare::program_map
