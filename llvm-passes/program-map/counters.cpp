#include "llvm-passes/program-map/counters.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

namespace adarare::program_map {
namespace {

// AFL++ hands its settings to its run time through stores in a constructor.
uint64_t constant_stored_in(const llvm::Module& module, llvm::StringRef variable) {
  const llvm::GlobalVariable* global = module.getNamedGlobal(variable);
  if (global == nullptr) return 0;
  for (const llvm::User* user : global->users()) {
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
    if (store == nullptr) continue;
    if (const auto* value = llvm::dyn_cast<llvm::ConstantInt>(store->getValueOperand())) {
      return value->getLimitedValue();
    }
  }
  return 0;
}

// Counters are plain, or atomic under AFL_LLVM_THREADSAFE_INST.
const llvm::Value* address_written(const llvm::Instruction& instruction) {
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
    return update->getPointerOperand();
  }
  const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
  return store != nullptr ? store->getPointerOperand() : nullptr;
}

// The index is an id, a select of two ids, or one lane of a select of two vectors of ids.
Counter counter_with_index(const llvm::Value* index) {
  if (const auto* id = llvm::dyn_cast<llvm::ConstantInt>(index)) {
    return {Counter::Kind::kBlock, {static_cast<uint32_t>(id->getLimitedValue())}};
  }
  const auto* lane = llvm::dyn_cast<llvm::ExtractElementInst>(index);
  const auto* select =
      llvm::dyn_cast<llvm::SelectInst>(lane != nullptr ? lane->getVectorOperand() : index);
  if (select == nullptr) return {};

  Counter counter{Counter::Kind::kChoice, {}, select->getPrevNode()};
  for (const llvm::Value* outcome : {select->getTrueValue(), select->getFalseValue()}) {
    const auto* constant = llvm::dyn_cast<llvm::Constant>(outcome);
    if (constant != nullptr && lane != nullptr) {
      auto* position = llvm::dyn_cast<llvm::ConstantInt>(lane->getOperand(1));
      constant = position != nullptr ? constant->getAggregateElement(position) : nullptr;
    }
    const auto* id = llvm::dyn_cast_or_null<llvm::ConstantInt>(constant);
    if (id == nullptr) return {};
    counter.ids.push_back(id->getLimitedValue());
  }
  return counter;
}

// A program may call __afl_coverage_interesting(value, 0), and AFL++ puts an id in place of the 0.
std::optional<Counter> counter_in_call(const llvm::CallInst& call) {
  if (call.getCalledOperand()->getName() != "__afl_coverage_interesting" || call.arg_size() != 2) {
    return std::nullopt;
  }
  const auto* id = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(1));
  if (id == nullptr) return std::nullopt;
  return Counter{Counter::Kind::kChoice, {static_cast<uint32_t>(id->getLimitedValue())}, &call};
}

}  // namespace

CounterFinder::CounterFinder(const llvm::Module& module)
    : map_pointer_(module.getNamedGlobal("__afl_area_ptr")),
      fixed_address_(constant_stored_in(module, "__afl_map_addr")),
      declared_map_size_(constant_stored_in(module, "__afl_final_loc")) {}

bool CounterFinder::is_map(const llvm::Value* pointer) const {
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(pointer)) {
    return load->getPointerOperand() == map_pointer_;
  }
  if (fixed_address_ == 0 || llvm::Operator::getOpcode(pointer) != llvm::Instruction::IntToPtr) {
    return false;
  }
  const auto* address =
      llvm::dyn_cast<llvm::ConstantInt>(llvm::cast<llvm::User>(pointer)->getOperand(0));
  return address != nullptr && address->getLimitedValue() == fixed_address_;
}

std::optional<Counter> CounterFinder::counter_at(const llvm::Instruction& instruction) const {
  if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    return counter_in_call(*call);
  }
  const auto* entry = llvm::dyn_cast_or_null<llvm::GEPOperator>(address_written(instruction));
  if (entry == nullptr || entry->getNumIndices() != 1 || !is_map(entry->getPointerOperand())) {
    return std::nullopt;
  }
  return counter_with_index(entry->getOperand(1));
}

}  // namespace adarare::program_map
