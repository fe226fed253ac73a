// Where a clone came from. This is kept on the function as metadata, so that a later pass in the
// same link can read it.
//
//   define @f.pcs.1() !adarare.clone !0
//   !0 = !{!"caller", !"callee", !"file", i32 LINE, double PRIORITY, OUTER}
//
// OUTER is the same kind of node for the clone that holds the call, or null in an original.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/IR/InstrTypes.h>

#include <optional>
#include <string>

#include "libadarare/binary/map_format.h"

namespace adarare::cloning {

using binary::kCloneInfix;

// A call site of the unmodified program. The names are those of originals.
struct ContextSite {
  std::string caller;
  std::string callee;
  std::string file;  // empty, with line 0, if there is no debug information
  unsigned line = 0;
  double priority = 0;
};

struct CloneOrigin {
  llvm::StringRef name;  // of the original, which has the same blocks in the same order
  unsigned number = 0;
  // The calls that lead to the clone. The first is in an original, and the last is the one that it
  // was made for. In a cycle, that one may call another member.
  const llvm::MDNode* chain = nullptr;
};

bool is_clone(const llvm::Function& function);

// Nothing for a function that is not a clone.
std::optional<CloneOrigin> clone_origin(const llvm::Function& function);

ContextSite last_site(const llvm::MDNode& chain);

// The chain without its last site, or null if that is the only one.
const llvm::MDNode* outer_chain(const llvm::MDNode& chain);

ContextSite describe_site(const llvm::CallBase& call, const llvm::Function& callee,
                          double priority);

// The chain `outer`, which may be null, with one more site.
llvm::MDNode* extend_chain(llvm::LLVMContext& context, llvm::MDNode* outer,
                           const ContextSite& site);

void record_origin(llvm::Function& clone, llvm::MDNode* chain);

}  // namespace adarare::cloning
