#include "llvm-passes/comparisons/comparisons.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>

#include "llvm-passes/cloning/afl_model.h"
#include "llvm-passes/comparisons/emitter.h"
#include "llvm-passes/comparisons/recorders.h"
#include "llvm-passes/comparisons/site.h"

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

class Instrumenter {
 public:
  explicit Instrumenter(llvm::GlobalVariable& area)
      : area_(area),
        integers_(add_integer_recorder(area)),
        memory_(add_bytes_recorder(area, /*of_strings=*/false)),
        strings_(add_bytes_recorder(area, /*of_strings=*/true)) {}

  void instrument(const Site& site, uint32_t number) const {
    llvm::BasicBlock* head = site.instruction->getParent();
    llvm::BasicBlock* tail = head->splitBasicBlock(site.instruction->getIterator());
    head->getTerminator()->eraseFromParent();

    Emitter emit(head);
    emit.SetCurrentDebugLocation(site.instruction->getDebugLoc());
    llvm::BasicBlock* cold = emit.new_block();
    llvm::Value* armed =
        emit.CreateLoad(emit.getInt8Ty(), emit.at(&area_, sizeof(binary::ComparisonLog) + number));
    emit.CreateCondBr(
        emit.CreateIsNotNull(armed), cold, tail,
        llvm::MDBuilder(emit.getContext()).createBranchWeights(1, kUnarmedRunsPerArmed));

    emit.SetInsertPoint(cold);
    llvm::CallInst* call = binary::compares_bytes(site.kind) ? record_bytes(emit, site, number)
                                                             : record_integers(emit, site, number);
    call->setCallingConv(call->getCalledFunction()->getCallingConv());
    emit.CreateBr(tail);
  }

 private:
  llvm::CallInst* record_integers(Emitter& emit, const Site& site, uint32_t number) const {
    const auto recorded = [&](llvm::Value* operand) -> llvm::Value* {
      if (operand == nullptr) return emit.getInt64(0);
      operand = emit.CreateTrunc(operand, emit.getIntNTy(site.bits));
      operand = emit.CreateIntCast(operand, emit.getIntNTy(8 * site.width()), site.is_signed);
      return emit.CreateZExt(operand, emit.getInt64Ty());
    };
    return emit.CreateCall(integers_,
                           {emit.getInt32(number), recorded(site.left), recorded(site.right)});
  }

  llvm::CallInst* record_bytes(Emitter& emit, const Site& site, uint32_t number) const {
    llvm::Value* length = emit.getInt64(binary::kMostComparedBytes);
    for (llvm::Value* limit : site.lengths) {
      length = emit.CreateBinaryIntrinsic(llvm::Intrinsic::umin, length,
                                          emit.CreateZExtOrTrunc(limit, emit.getInt64Ty()));
    }
    return emit.CreateCall(
        site.kind == binary::ComparisonKind::kString ? strings_ : memory_,
        {emit.getInt32(number), emit.CreatePointerCast(site.left, emit.address_type()),
         emit.CreatePointerCast(site.right, emit.address_type()), length});
  }

  llvm::GlobalVariable& area_;
  llvm::Function* integers_;
  llvm::Function* memory_;
  llvm::Function* strings_;
};

}  // namespace

void mark_sites(llvm::Module& module, int afl_version) {
  const cloning::AflModel afl(module, afl_version);
  const points_to::Sanitizers sanitizers(module);
  llvm::MDNode* nothing = llvm::MDNode::get(module.getContext(), {});
  for (llvm::Function& function : module) {
    if (!afl.instruments(function) || function.hasFnAttribute(llvm::Attribute::Naked)) continue;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      const std::optional<Site> site = as_site(instruction);
      if (site && is_worth_recording(*site, sanitizers))
        instruction.setMetadata(kSiteMark, nothing);
    }
  }
}

bool instrument_sites(llvm::Module& module) {
  std::vector<Site> sites;
  for (llvm::Function& function : module) {
    const std::vector<Site> found = marked_sites(function);
    if (!found.empty()) hoist_stack_slots(function.getEntryBlock());
    llvm::append_range(sites, found);
  }
  if (sites.empty()) return false;

  const uint64_t key = embed_table(module, sites);
  const Instrumenter instrumenter(*add_area(module, sites.size(), key));
  // From the back, so that the splitting of a block moves each instruction only once.
  for (size_t number = sites.size(); number-- > 0;) instrumenter.instrument(sites[number], number);
  return true;
}

}  // namespace adarare::comparisons
