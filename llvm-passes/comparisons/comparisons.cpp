#include "llvm-passes/comparisons/comparisons.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Support/Format.h>

#include "llvm-passes/cloning/afl_model.h"
#include "llvm-passes/comparisons/site.h"
#include "llvm-passes/llvm_compat.h"

namespace adarare::comparisons {
namespace {

constexpr const char* kSiteMark = "adarare.comparison";
constexpr uint32_t kUnarmedRunsPerArmed = 1U << 20;

std::vector<Site> marked_sites(llvm::Function& function) {
  const unsigned mark = function.getContext().getMDKindID(kSiteMark);
  std::vector<Site> sites;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (!instruction.hasMetadata(mark)) continue;
    if (std::optional<Site> site = as_site(instruction)) sites.push_back(std::move(*site));
  }
  return sites;
}

// A stack slot that a split moved out of the entry block would be allocated at run time.
void hoist_stack_slots(llvm::BasicBlock& entry) {
  const auto is_slot = [](const llvm::Instruction& instruction) {
    const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    return slot != nullptr && slot->isStaticAlloca();
  };
  const auto code = llvm::find_if_not(entry, is_slot);
  for (llvm::Instruction& later : llvm::make_early_inc_range(llvm::make_range(code, entry.end()))) {
    if (is_slot(later)) later.moveBefore(entry, code);
  }
}

// Defines something that runtime/comparisons.c looks for.
llvm::GlobalVariable* define_for_runtime(llvm::Module& module, llvm::StringRef name,
                                         llvm::Constant* value) {
  auto* variable = new llvm::GlobalVariable(module, value->getType(), /*isConstant=*/false,
                                            llvm::GlobalValue::ExternalLinkage, value, name);
  variable->setVisibility(llvm::GlobalValue::HiddenVisibility);
  return variable;
}

void name_variable(llvm::Module& module, llvm::StringRef symbol, std::string_view prefix,
                   uint64_t key) {
  std::string variable(prefix);
  llvm::raw_string_ostream(variable) << llvm::format_hex_no_prefix(key, 16);
  define_for_runtime(module, symbol,
                     llvm::ConstantDataArray::getString(module.getContext(), variable));
}

llvm::Constant* zeros(llvm::Module& module, size_t size) {
  return llvm::Constant::getNullValue(
      llvm::ArrayType::get(llvm::Type::getInt8Ty(module.getContext()), size));
}

// The memory for the log and the sites' bytes, all zero, in whole pages. The runtime puts the
// fuzzer's segment in its place.
llvm::GlobalVariable* add_area(llvm::Module& module, size_t site_count) {
  llvm::GlobalVariable* area = define_for_runtime(
      module, "__adarare_comparisons",
      zeros(module, binary::comparison_segment_size(site_count + binary::kMostLibrarySites)));
  const bool has_small_pages = llvm::Triple(module.getTargetTriple()).isX86();
  area->setAlignment(llvm::Align(has_small_pages ? binary::kSmallestPage : binary::kLargestPage));
  return area;
}

// A shared library's bytes lie in its program's segment, so its sites go through a pointer. That
// leads to zeros until the runtime has found the segment.
llvm::GlobalVariable* add_pointer_to_bytes(llvm::Module& module, size_t site_count, uint64_t key) {
  name_variable(module, "__adarare_first_site_variable", binary::kFirstSiteVariable, key);
  llvm::Constant* unarmed =
      define_for_runtime(module, "__adarare_unarmed", zeros(module, site_count));
  llvm::Type* address = llvm_compat::pointer_to(llvm::Type::getInt8Ty(module.getContext()));
  return define_for_runtime(module, "__adarare_library_armed",
                            llvm::ConstantExpr::getPointerCast(unarmed, address));
}

// `home` is what either of the two functions above returns.
llvm::Value* byte_of_site(llvm::IRBuilder<>& emit, llvm::GlobalVariable& home, uint32_t number) {
  llvm::Type* type = home.getValueType();
  return type->isPointerTy()
             ? emit.CreateConstGEP1_64(emit.getInt8Ty(), emit.CreateLoad(type, &home), number)
             : emit.CreateConstGEP2_64(type, &home, 0, sizeof(binary::ComparisonLog) + number);
}

// On x86-64 the runtime's recorders change no register, so the code around a site need save none.
void call_recorder(llvm::IRBuilder<>& emit, llvm::StringRef name,
                   llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::Module& module = *emit.GetInsertBlock()->getModule();
  llvm::SmallVector<llvm::Type*, 4> types;
  for (const llvm::Value* argument : arguments) types.push_back(argument->getType());
  auto* type = llvm::FunctionType::get(emit.getVoidTy(), types, /*isVarArg=*/false);
  auto* recorder = llvm::cast<llvm::Function>(module.getOrInsertFunction(name, type).getCallee());
  recorder->setVisibility(llvm::GlobalValue::HiddenVisibility);
  recorder->addFnAttr(llvm::Attribute::Cold);
  recorder->addFnAttr(llvm::Attribute::NoUnwind);
  if (llvm::Triple(module.getTargetTriple()).isX86()) {
    recorder->setCallingConv(llvm::CallingConv::PreserveAll);
  }
  emit.CreateCall(recorder, arguments)->setCallingConv(recorder->getCallingConv());
}

void record_integers(llvm::IRBuilder<>& emit, const Site& site, uint32_t number) {
  const auto recorded = [&](llvm::Value* operand) -> llvm::Value* {
    if (operand == nullptr) return emit.getInt64(0);
    operand = emit.CreateTruncOrBitCast(operand, emit.getIntNTy(site.bits));
    operand = emit.CreateIntCast(operand, emit.getIntNTy(8 * site.width()), site.is_signed);
    return emit.CreateZExt(operand, emit.getInt64Ty());
  };
  call_recorder(emit, "__adarare_record_integers",
                {emit.getInt32(number), recorded(site.left), recorded(site.right)});
}

// A negative index counts as a huge one.
void record_probe(llvm::IRBuilder<>& emit, const Site& site, uint32_t number) {
  llvm::Type* wide = emit.getInt64Ty();
  llvm::Value* value = nullptr;
  if (site.object != nullptr) {
    value = emit.CreateUDiv(emit.CreateSub(emit.CreatePtrToInt(site.left, wide),
                                           emit.CreatePtrToInt(site.object, wide)),
                            emit.getInt64(site.stride));
  } else {
    value = emit.CreateIntCast(site.left, wide, site.role == binary::SiteRole::kIndex);
  }
  call_recorder(emit, "__adarare_record_integers",
                {emit.getInt32(number), value, emit.CreateZExtOrTrunc(site.right, wide)});
}

// Where an operand's bytes are. Both of libstdc++'s strings start with a pointer to them, and the
// newer goes on with their number.
llvm::Value* bytes_of(llvm::IRBuilder<>& emit, llvm::Value* operand, bool is_object,
                      llvm::Value* position) {
  llvm::PointerType* address = llvm_compat::pointer_to(emit.getInt8Ty());
  if (operand == nullptr) {
    return emit.CreatePointerCast(emit.CreateGlobalString(binary::kNumberProbe), address);
  }
  if (operand->getType()->isIntegerTy()) {
    llvm::BasicBlock& entry = emit.GetInsertBlock()->getParent()->getEntryBlock();
    llvm::Value* slot = llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(operand->getType());
    emit.CreateStore(operand, slot);
    return emit.CreatePointerCast(slot, address);
  }
  if (!is_object) return emit.CreatePointerCast(operand, address);
  auto* head = llvm::StructType::get(address, emit.getInt64Ty());
  llvm::Value* object = emit.CreatePointerCast(operand, llvm_compat::pointer_to(head));
  llvm::Value* bytes = emit.CreateLoad(address, emit.CreateStructGEP(head, object, 0));
  if (position == nullptr) return bytes;
  llvm::Value* size = emit.CreateLoad(emit.getInt64Ty(), emit.CreateStructGEP(head, object, 1));
  return emit.CreateGEP(emit.getInt8Ty(), bytes,
                        emit.CreateBinaryIntrinsic(llvm::Intrinsic::umin, position, size));
}

void record_bytes(llvm::IRBuilder<>& emit, const Site& site, uint32_t number) {
  llvm::Value* length =
      emit.getInt64(site.parses_number()                  ? binary::kNumberProbe.size()
                    : site.left->getType()->isIntegerTy() ? kWideBits / 8
                                                          : binary::kLongestComparison);
  for (llvm::Value* limit : site.lengths) {
    length = emit.CreateBinaryIntrinsic(llvm::Intrinsic::umin, length,
                                        emit.CreateZExtOrTrunc(limit, emit.getInt64Ty()));
  }
  const bool of_strings = site.kind == binary::ComparisonKind::kString;
  call_recorder(
      emit, of_strings ? "__adarare_record_strings" : "__adarare_record_memory",
      {emit.getInt32(number), bytes_of(emit, site.left, site.left_is_object, site.position),
       bytes_of(emit, site.right, site.right_is_object, nullptr), length});
}

// Goes on in a block that runs only if the call's pointer leads to a function that compares.
void skip_other_callees(llvm::IRBuilder<>& emit, const Site& site, llvm::BasicBlock* tail) {
  llvm::Value* called = llvm::cast<llvm::CallBase>(site.instruction)->getCalledOperand();
  llvm::Value* compares = emit.getFalse();
  for (llvm::Function* callee : site.callees) {
    compares = emit.CreateOr(compares, emit.CreateICmpEQ(called, callee));
  }
  auto* known = llvm::BasicBlock::Create(emit.getContext(), "", tail->getParent());
  emit.CreateCondBr(compares, known, tail);
  emit.SetInsertPoint(known);
}

void instrument(const Site& site, uint32_t number, llvm::GlobalVariable& home) {
  llvm::BasicBlock* head = site.instruction->getParent();
  llvm::BasicBlock* tail = head->splitBasicBlock(site.instruction->getIterator());
  head->getTerminator()->eraseFromParent();

  llvm::IRBuilder<> emit(head);
  emit.SetCurrentDebugLocation(site.instruction->getDebugLoc());
  auto* cold = llvm::BasicBlock::Create(emit.getContext(), "", head->getParent());
  llvm::Value* armed = emit.CreateLoad(emit.getInt8Ty(), byte_of_site(emit, home, number));
  emit.CreateCondBr(
      emit.CreateIsNotNull(armed), cold, tail,
      llvm::MDBuilder(emit.getContext()).createBranchWeights(1, kUnarmedRunsPerArmed));

  emit.SetInsertPoint(cold);
  if (!site.callees.empty()) skip_other_callees(emit, site, tail);
  if (site.role != binary::SiteRole::kTest) {
    record_probe(emit, site, number);
  } else {
    (binary::compares_bytes(site.kind) ? record_bytes : record_integers)(emit, site, number);
  }
  emit.CreateBr(tail);
}

}  // namespace

void mark_sites(llvm::Module& module, int afl_version) {
  const cloning::AflModel afl(module, afl_version);
  const points_to::Sanitizers sanitizers(module);
  llvm::MDNode* nothing = llvm::MDNode::get(module.getContext(), {});
  for (llvm::Function& function : module) {
    if (!afl.instruments(function) || function.hasFnAttribute(llvm::Attribute::Naked)) continue;
    function.setMetadata(kSiteMark, nothing);
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      const std::optional<Site> site = as_site(instruction);
      if (site && is_worth_recording(*site, sanitizers))
        instruction.setMetadata(kSiteMark, nothing);
    }
  }
}

void instrument_sites(llvm::Module& module, const Options& options) {
  const points_to::Sanitizers sanitizers(module);
  std::vector<Site> sites;
  std::vector<Site> probes;
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    const size_t before = sites.size() + probes.size();
    llvm::append_range(sites, marked_sites(function));
    if (options.has_probes && function.getMetadata(kSiteMark) != nullptr) {
      llvm::append_range(probes, find_probes(function, sanitizers));
    }
    if (sites.size() + probes.size() > before) hoist_stack_slots(function.getEntryBlock());
  }
  llvm::append_range(sites, probes);
  if (sites.empty() && options.is_library) return;

  const uint64_t key = embed_table(module, sites);
  name_variable(module, "__adarare_comparisons_variable", binary::kComparisonVariable, key);
  llvm::GlobalVariable* home = options.is_library ? add_pointer_to_bytes(module, sites.size(), key)
                                                  : add_area(module, sites.size());
  // From the back, so that the splitting of a block moves each instruction only once or twice.
  for (size_t number = sites.size(); number-- > 0;) instrument(sites[number], number, *home);
}

}  // namespace adarare::comparisons
