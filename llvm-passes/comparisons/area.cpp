#include <llvm/Support/Format.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#include <sys/shm.h>

#include "libadarare/binary/comparison_format.h"
#include "llvm-passes/comparisons/emitter.h"
#include "llvm-passes/comparisons/recorders.h"

namespace adarare::comparisons {
namespace {

// Sanitizers start at 1, and AFL++'s earliest fork server at 5.
constexpr int kAttachPriority = 2;

// Calls what AFL++'s run time calls by this name. A private symbol of the program's steps aside.
llvm::Value* call_library(Emitter& emit, llvm::StringRef name,
                          llvm::ArrayRef<llvm::Value*> values) {
  llvm::Module& module = *emit.GetInsertBlock()->getModule();
  llvm::GlobalValue* namesake = module.getNamedValue(name);
  if (namesake != nullptr && namesake->hasLocalLinkage()) namesake->setName(name + ".local");

  llvm::SmallVector<llvm::Type*, 3> types;
  for (const llvm::Value* value : values) types.push_back(value->getType());
  auto* type = llvm::FunctionType::get(emit.address_type(), types, /*isVarArg=*/false);
  return emit.CreateCall(module.getOrInsertFunction(name, type), values);
}

// Returns from the function unless the text is all digits.
llvm::Value* parse_id(Emitter& emit, llvm::Value* text) {
  emit.return_if(emit.CreateIsNull(emit.load(emit.getInt8Ty(), text)));
  llvm::BasicBlock* before = emit.GetInsertBlock();
  llvm::BasicBlock* done = emit.new_block();
  llvm::PHINode* index = emit.begin_loop();
  llvm::PHINode* id = emit.CreatePHI(emit.getInt32Ty(), 2);
  id->addIncoming(emit.getInt32(0), before);

  llvm::Value* letter = emit.load(emit.getInt8Ty(), emit.at(text, index));
  emit.leave_if(emit.CreateIsNull(letter), done);
  llvm::Value* digit = emit.CreateSub(emit.CreateZExt(letter, id->getType()), emit.getInt32('0'));
  emit.return_if(emit.CreateICmpUGT(digit, emit.getInt32(9)));
  id->addIncoming(emit.CreateAdd(emit.CreateMul(id, emit.getInt32(10)), digit),
                  emit.GetInsertBlock());
  emit.end_loop(index, done);
  return id;
}

void add_constructor(llvm::Module& module, llvm::GlobalVariable* area, uint64_t key) {
  std::string variable(binary::kComparisonVariable);
  llvm::raw_string_ostream(variable) << llvm::format_hex_no_prefix(key, 16);

  Emitter emit(module.getContext());
  llvm::Function* attach = emit.begin_function(module, "__adarare_attach_comparisons", {});
  llvm::Value* name = emit.at(emit.CreateGlobalString(variable), uint64_t{0});
  llvm::Value* text = call_library(emit, "getenv", {name});
  emit.return_if(emit.CreateIsNull(text));
  llvm::Value* id = parse_id(emit, text);
  // If this fails the area stays as it is, and nothing is ever armed.
  call_library(emit, "shmat", {id, emit.at(area, uint64_t{0}), emit.getInt32(SHM_REMAP)});
  emit.CreateRetVoid();
  llvm::appendToGlobalCtors(module, attach, kAttachPriority);
}

}  // namespace

llvm::GlobalVariable* add_area(llvm::Module& module, size_t site_count, uint64_t key) {
  auto* type = llvm::ArrayType::get(llvm::Type::getInt8Ty(module.getContext()),
                                    binary::comparison_segment_size(site_count));
  auto* area = new llvm::GlobalVariable(
      module, type, /*isConstant=*/false, llvm::GlobalValue::InternalLinkage,
      llvm::Constant::getNullValue(type), "__adarare_comparisons");
  const bool has_small_pages = llvm::Triple(module.getTargetTriple()).isX86();
  area->setAlignment(llvm::Align(has_small_pages ? binary::kSmallestPage : binary::kLargestPage));
  add_constructor(module, area, key);
  return area;
}

}  // namespace adarare::comparisons
