#include "llvm-passes/cloning/obstacles.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace adarare::cloning {
namespace {

// Whether the linker or the loader may yet put different code behind the symbol. All definitions of
// a C++ inline function or template are equivalent, so it does not matter which one runs.
bool is_replaceable(const llvm::GlobalValue& symbol) {
  return symbol.isInterposable() ||
         !(symbol.isDSOLocal() || symbol.hasLinkOnceODRLinkage() || symbol.hasWeakODRLinkage());
}

// A label, an assignment or a directive may define something, and a copy would define it twice.
// Plain instructions are safe.
bool may_define_symbols(llvm::StringRef assembly) {
  while (!assembly.empty()) {
    const auto [code, rest] = assembly.split("${");  // an operand, as in ${0:k}
    if (code.find_first_of(":=.") != llvm::StringRef::npos) return true;
    assembly = rest.split('}').second;
  }
  return false;
}

std::string_view obstacle_in_body(const llvm::Function& function) {
  for (const llvm::BasicBlock& block : function) {
    // A table of labels would lead from the copy back into the original.
    if (block.hasAddressTaken()) return "label_address";
    for (const llvm::Instruction& instruction : block) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call == nullptr) continue;
      if (call->cannotDuplicate()) return "no_duplicate";
      const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand());
      if (assembly != nullptr && may_define_symbols(assembly->getAsmString())) return "assembly";
    }
  }
  return {};
}

std::string_view obstacle_in(const llvm::Function& function) {
  if (is_replaceable(function)) return "interposable";
  if (function.hasFnAttribute(llvm::Attribute::Naked)) return "assembly";
  // The program may measure the section, or copy it.
  if (function.hasSection()) return "section";
  return obstacle_in_body(function);
}

// Resolvers run while the program is still being relocated, so they and all that they call are left
// alone.
llvm::SetVector<const llvm::Function*> frozen_functions(const llvm::Module& module) {
  llvm::SetVector<const llvm::Function*> frozen;
  for (const llvm::GlobalIFunc& ifunc : module.ifuncs()) {
    if (const llvm::Function* resolver = ifunc.getResolverFunction()) frozen.insert(resolver);
  }
  for (size_t i = 0; i < frozen.size(); ++i) {
    for (const llvm::Instruction& instruction : llvm::instructions(*frozen[i])) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call != nullptr && direct_callee(*call) != nullptr) frozen.insert(direct_callee(*call));
    }
  }
  return frozen;
}

}  // namespace

llvm::Function* direct_callee(const llvm::CallBase& call) {
  llvm::Value* target = call.getCalledOperand()->stripPointerCasts();
  while (auto* alias = llvm::dyn_cast<llvm::GlobalAlias>(target)) {
    if (is_replaceable(*alias)) return nullptr;
    target = alias->getAliasee()->stripPointerCasts();
  }
  auto* function = llvm::dyn_cast<llvm::Function>(target);
  return function != nullptr && !function->isDeclarationForLinker() ? function : nullptr;
}

Obstacles::Obstacles(llvm::Module& module, const AflModel& afl)
    : frozen_(frozen_functions(module)) {
  for (llvm::Function& function : module) {
    if (function.isDeclarationForLinker()) continue;
    if (is_frozen(function)) {
      reasons_[&function] = "ifunc_resolver";
    } else if (!afl.instruments(function) || function.hasFnAttribute("skipinstrument")) {
      reasons_[&function] = "not_instrumented";
    } else {
      reasons_[&function] = obstacle_in(function);
    }
  }
}

}  // namespace adarare::cloning
