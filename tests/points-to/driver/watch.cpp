#include "tests/points-to/driver/watch.h"

#include "llvm-passes/points-to/sanitizers.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace adarare::points_to {
namespace {

bool is_runtime(std::string_view name) {
  return name.rfind("llvm.", 0) == 0 || name.find("san_") != name.npos ||
         name.rfind("asan.", 0) == 0;
}

bool is_text(const llvm::GlobalVariable& global) {
  return global.isConstant() && global.hasInitializer() &&
         !global.getInitializer()->needsDynamicRelocation();
}

// Finds the allocation sites by itself, so that one which the analysis has missed shows up.
class Watcher {
 public:
  explicit Watcher(llvm::Module& module)
      : module_(module),
        andersen_(module, Precision::kAndersen),
        flow_(module, Precision::kFlow),
        builder_(module.getContext()) {
    for (ObjectId id = 0; id < flow_.object_count(); ++id) {
      const Origin origin = flow_.origin(id);
      if (origin.value != nullptr && origin.frame_bytes == 0) ids_[origin.value] = id;
      names_.push_back(describe(origin));
    }
  }

  llvm::json::Object run() {
    const std::vector<llvm::CallBase*> calls = calls_in(module_);
    watch_globals();
    for (llvm::Function& function : module_) watch_stack(function);
    watch_asan_frames();
    for (llvm::CallBase* call : calls) {
      check(*call);
      watch_heap(*call);
    }
    // Without these, no two variables of a function share an address.
    for (llvm::CallBase* call : calls) {
      if (call->isLifetimeStartOrEnd()) call->eraseFromParent();
    }
    return llvm::json::Object{{"names", std::move(names_)},
                              {"watched", std::move(watched_)},
                              {"checks", std::move(checks_)},
                              {"fell_back", flow_.precision() != Precision::kFlow}};
  }

 private:
  llvm::Value* integer(llvm::Value* value) {
    return value->getType()->isPointerTy()
               ? builder_.CreatePtrToInt(value, builder_.getInt64Ty())
               : builder_.CreateZExtOrTrunc(value, builder_.getInt64Ty());
  }

  void report(const char* name, uint64_t id, llvm::Value* first, llvm::Value* second) {
    llvm::Type* number = builder_.getInt64Ty();
    builder_.CreateCall(
        module_.getOrInsertFunction(name, builder_.getVoidTy(), number, number, number),
        {builder_.getInt64(id), integer(first), integer(second)});
  }

  void allocated(llvm::Value* site, llvm::Value* size) {
    const auto [entry, is_new] = ids_.try_emplace(site, names_.size());
    if (is_new) names_.push_back(describe({site}));
    watched_.push_back(entry->second);
    report("truth_allocated", entry->second, site, size);
  }

  llvm::Value* size_of(llvm::Type* type) {
    return builder_.getInt64(module_.getDataLayout().getTypeAllocSize(type));
  }

  void insert_after(llvm::Instruction& instruction) {
    if (auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(&instruction)) {
      llvm::BasicBlock* next =
          llvm::SplitBlockPredecessors(invoke->getNormalDest(), {invoke->getParent()}, "");
      builder_.SetInsertPoint(&*next->getFirstInsertionPt());
    } else if (llvm::isa<llvm::PHINode>(instruction)) {
      builder_.SetInsertPoint(&*instruction.getParent()->getFirstInsertionPt());
    } else {
      builder_.SetInsertPoint(instruction.getNextNode());
    }
  }

  // Equal constants that hold no pointers are one object.
  void share_ids_of_equal_constants() {
    const Sanitizers sanitizers(module_);
    llvm::DenseMap<const llvm::Constant*, ObjectId> by_content;
    for (const llvm::GlobalVariable& global : module_.globals()) {
      if (!is_text(global) || ids_.count(&global) == 0) continue;
      by_content[sanitizers.initialiser_without_padding(global)] = ids_[&global];
    }
    for (const llvm::GlobalVariable& global : module_.globals()) {
      const auto equal = by_content.find(sanitizers.initialiser_without_padding(global));
      if (is_text(global) && equal != by_content.end()) ids_.try_emplace(&global, equal->second);
    }
  }

  void watch_globals() {
    share_ids_of_equal_constants();
    std::vector<llvm::GlobalObject*> globals;
    for (llvm::GlobalObject& global : module_.global_objects()) {
      if (!global.isDeclaration() && !is_runtime(global.getName())) globals.push_back(&global);
    }
    llvm::Function* constructor =
        llvm::Function::Create(llvm::FunctionType::get(builder_.getVoidTy(), false),
                               llvm::Function::InternalLinkage, "watch_globals", module_);
    builder_.SetInsertPoint(llvm::BasicBlock::Create(module_.getContext(), "", constructor));
    for (llvm::GlobalObject* global : globals) {
      // Otherwise the linker may merge one string into the end of another.
      global->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::None);
      allocated(global, llvm::isa<llvm::Function>(global) ? builder_.getInt64(1)
                                                          : size_of(global->getValueType()));
    }
    builder_.CreateRetVoid();
    llvm::appendToGlobalCtors(module_, constructor, 2);
  }

  void watch_stack(llvm::Function& function) {
    if (function.isDeclaration()) return;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* alloca = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (alloca == nullptr) continue;
      insert_after(*alloca);
      allocated(alloca, builder_.CreateMul(integer(alloca->getArraySize()),
                                           size_of(alloca->getAllocatedType())));
    }
    builder_.SetInsertPoint(&*function.getEntryBlock().getFirstInsertionPt());
    for (llvm::Argument& argument : function.args()) {
      if (argument.hasByValAttr()) allocated(&argument, size_of(argument.getParamByValType()));
    }
  }

  void watch_asan_frames() {
    for (ObjectId id = 0; id < flow_.object_count(); ++id) {
      const Origin origin = flow_.origin(id);
      if (origin.frame_bytes == 0) continue;
      auto* base = llvm::cast<llvm::Instruction>(const_cast<llvm::Value*>(origin.value));
      // After the frame has been reported as an ordinary alloca.
      insert_after(llvm::isa<llvm::AllocaInst>(base) ? *base->getNextNode()->getNextNode() : *base);
      watched_.push_back(id);
      report("truth_allocated", id,
             builder_.CreateAdd(integer(base), builder_.getInt64(origin.frame_offset)),
             builder_.getInt64(origin.frame_bytes));
    }
  }

  void watch_heap(llvm::CallBase& call) {
    const std::string_view name = call.getCalledOperand()->stripPointerCasts()->getName();
    const bool has_size_first = name == "malloc" || name == "calloc" || name == "_Znwm" ||
                                name == "_Znam" || name == "__cxa_allocate_exception";
    if (!has_size_first && name != "realloc") return;
    insert_after(call);
    llvm::Value* size = call.getArgOperand(has_size_first ? 0 : 1);
    allocated(&call, name == "calloc" ? builder_.CreateMul(size, call.getArgOperand(1)) : size);
  }

  void check(llvm::CallBase& call) {
    if (is_runtime(call.getCalledOperand()->getName())) return;
    builder_.SetInsertPoint(&call);
    const auto add = [&](llvm::ArrayRef<llvm::Value*> pointers, const auto& predict) {
      if (pointers.empty()) return;
      for (llvm::Value* pointer : pointers) {
        report("truth_observed", checks_.size(), pointer, builder_.getInt64(0));
      }
      const std::string place =
          (call.getFunction()->getName() + " -> " + call.getCalledOperand()->getName()).str();
      checks_.push_back(llvm::json::Object{
          {"place", place}, {"andersen", predict(andersen_)}, {"flow", predict(flow_)}});
    };

    std::vector<llvm::Value*> pointers;
    for (llvm::Value* argument : call.args()) {
      if (argument->getType()->isPointerTy() && !llvm::isa<llvm::UndefValue>(argument)) {
        pointers.push_back(argument);
      }
    }
    add(pointers, [&](const Analysis& analysis) { return analysis.argument_objects(call); });
    if (!call.isIndirectCall()) return;
    add({call.getCalledOperand()}, [&](const Analysis& analysis) {
      std::vector<ObjectId> objects{0};  // Outside code is always possible.
      for (const llvm::Function* target : analysis.targets(call)) objects.push_back(ids_[target]);
      return objects;
    });
  }

  llvm::Module& module_;
  Analysis andersen_;
  Analysis flow_;
  llvm::IRBuilder<> builder_;
  llvm::DenseMap<const llvm::Value*, ObjectId> ids_;
  llvm::json::Array names_;
  llvm::json::Array watched_;
  llvm::json::Array checks_;
};

}  // namespace

std::vector<llvm::CallBase*> calls_in(llvm::Module& module) {
  std::vector<llvm::CallBase*> calls;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) calls.push_back(call);
    }
  }
  return calls;
}

std::string describe(const Origin& origin) {
  if (!origin.name.empty() || origin.value == nullptr) return std::string(origin.name);
  const auto* call = llvm::dyn_cast<llvm::CallBase>(origin.value);
  if (call == nullptr || !call->getDebugLoc()) return llvm::demangle(origin.value->getName().str());
  const llvm::DILocation* place = call->getDebugLoc();
  while (place->getInlinedAt() != nullptr) place = place->getInlinedAt();
  return "line " + std::to_string(place->getLine());
}

llvm::json::Object watch(llvm::Module& module) { return Watcher(module).run(); }

}  // namespace adarare::points_to
