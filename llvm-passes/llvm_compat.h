// The differences between LLVM versions, from 14 on. How a plugin registers also differs; that is
// in plugin/entry.cpp, since it needs headers that take long to parse.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Instructions.h>

#if LLVM_VERSION_MAJOR < 17
#include <llvm/ADT/Triple.h>
#else
#include <llvm/TargetParser/Triple.h>
#endif

#include <string_view>

namespace adarare::llvm_compat {

// StringRef renamed startswith() and its kin. The standard type has stable names.
inline std::string_view view(llvm::StringRef text) { return {text.data(), text.size()}; }

// Whether SplitAllCriticalEdges() leaves the edges out of this terminator alone.
inline bool has_unsplittable_edges(const llvm::Instruction& terminator) {
  return llvm::isa<llvm::IndirectBrInst>(terminator) ||
         (LLVM_VERSION_MAJOR < 15 && llvm::isa<llvm::CallBrInst>(terminator));
}

// This was a pointer until LLVM 20, and is an iterator since.
inline const llvm::Instruction& first_real_instruction(const llvm::BasicBlock& block) {
  return *block.getFirstNonPHIOrDbgOrLifetime();
}

// Pointers had the type of their target until LLVM 15.
inline llvm::PointerType* pointer_to(llvm::Type* target) {
#if LLVM_VERSION_MAJOR < 17
  return llvm::PointerType::getUnqual(target);
#else
  return llvm::PointerType::getUnqual(target->getContext());
#endif
}

}  // namespace adarare::llvm_compat
