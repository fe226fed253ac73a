#pragma once

#include <llvm/IR/IRBuilder.h>

#include "llvm-passes/llvm_compat.h"

namespace adarare::comparisons {

// An IRBuilder for writing small functions from top to bottom.
class Emitter : public llvm::IRBuilder<> {
 public:
  using IRBuilder::IRBuilder;

  // Goes on in a new function of the module, which returns nothing.
  llvm::Function* begin_function(llvm::Module& module, llvm::StringRef name,
                                 llvm::ArrayRef<llvm::Type*> parameters) {
    llvm::Function* function = llvm::Function::createWithDefaultAttr(
        llvm::FunctionType::get(getVoidTy(), parameters, /*isVarArg=*/false),
        llvm::GlobalValue::InternalLinkage, 0, name, &module);
    function->addFnAttr(llvm::Attribute::NoUnwind);
    SetInsertPoint(llvm::BasicBlock::Create(getContext(), "", function));
    return function;
  }

  llvm::BasicBlock* new_block() {
    return llvm::BasicBlock::Create(getContext(), "", GetInsertBlock()->getParent());
  }

  void leave_if(llvm::Value* condition, llvm::BasicBlock* exit) {
    llvm::BasicBlock* rest = new_block();
    CreateCondBr(condition, exit, rest);
    SetInsertPoint(rest);
  }

  void return_if(llvm::Value* condition) {
    llvm::BasicBlock* exit = new_block();
    llvm::IRBuilder<>(exit).CreateRetVoid();
    leave_if(condition, exit);
  }

  // Goes on in a loop, and returns its counter: 64 bits wide, and 0 at first.
  llvm::PHINode* begin_loop() {
    llvm::BasicBlock* before = GetInsertBlock();
    llvm::BasicBlock* head = new_block();
    CreateBr(head);
    SetInsertPoint(head);
    llvm::PHINode* counter = CreatePHI(getInt64Ty(), 2);
    counter->addIncoming(getInt64(0), before);
    return counter;
  }

  // Ends the body of the counter's loop, and goes on in `exit`.
  void end_loop(llvm::PHINode* counter, llvm::BasicBlock* exit) {
    counter->addIncoming(CreateAdd(counter, getInt64(1)), GetInsertBlock());
    CreateBr(counter->getParent());
    SetInsertPoint(exit);
  }

  llvm::PointerType* address_type() { return llvm_compat::pointer_to(getInt8Ty()); }

  llvm::Value* at(llvm::Value* base, llvm::Value* offset) {
    return CreateGEP(getInt8Ty(), CreatePointerCast(base, address_type()), offset);
  }
  llvm::Value* at(llvm::Value* base, uint64_t offset) { return at(base, getInt64(offset)); }

  // Volatile, so that a value that was checked is never read a second time.
  llvm::Value* load(llvm::Type* type, llvm::Value* address) {
    return CreateLoad(type, CreatePointerCast(address, llvm_compat::pointer_to(type)),
                      /*isVolatile=*/true);
  }

  void store(llvm::Value* value, llvm::Value* address) {
    CreateStore(value, CreatePointerCast(address, llvm_compat::pointer_to(value->getType())),
                /*isVolatile=*/true);
  }
};

}  // namespace adarare::comparisons
