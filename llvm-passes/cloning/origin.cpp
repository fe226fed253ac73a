#include "llvm-passes/cloning/origin.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace adarare::cloning {
namespace {

constexpr const char* kOriginMetadata = "adarare.clone";

enum ChainOperand { kCaller, kCallee, kFile, kLine, kPriority, kOuter };

}  // namespace

bool is_clone(const llvm::Function& function) { return function.hasMetadata(kOriginMetadata); }

std::optional<CloneOrigin> clone_origin(const llvm::Function& function) {
  CloneOrigin origin;
  origin.chain = function.getMetadata(kOriginMetadata);
  if (origin.chain == nullptr) return std::nullopt;
  const auto [name, number] = function.getName().rsplit(kCloneInfix);
  origin.name = name;
  number.getAsInteger(10, origin.number);
  return origin;
}

ContextSite last_site(const llvm::MDNode& chain) {
  const auto text = [&](ChainOperand operand) {
    return llvm::cast<llvm::MDString>(chain.getOperand(operand))->getString().str();
  };
  const auto* line = llvm::mdconst::extract<llvm::ConstantInt>(chain.getOperand(kLine));
  const auto* priority = llvm::mdconst::extract<llvm::ConstantFP>(chain.getOperand(kPriority));
  return {text(kCaller), text(kCallee), text(kFile), static_cast<unsigned>(line->getZExtValue()),
          priority->getValueAPF().convertToDouble()};
}

const llvm::MDNode* outer_chain(const llvm::MDNode& chain) {
  return llvm::cast_or_null<llvm::MDNode>(chain.getOperand(kOuter));
}

ContextSite describe_site(const llvm::CallBase& call, const llvm::Function& callee,
                          double priority) {
  const llvm::DILocation* place = call.getDebugLoc();
  return {call.getFunction()->getName().str(), callee.getName().str(),
          place != nullptr ? place->getFilename().str() : "",
          place != nullptr ? place->getLine() : 0, priority};
}

llvm::MDNode* extend_chain(llvm::LLVMContext& context, llvm::MDNode* outer,
                           const ContextSite& site) {
  auto* line = llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), site.line);
  auto* priority = llvm::ConstantFP::get(context, llvm::APFloat(site.priority));
  return llvm::MDNode::get(
      context,
      {llvm::MDString::get(context, site.caller), llvm::MDString::get(context, site.callee),
       llvm::MDString::get(context, site.file), llvm::ConstantAsMetadata::get(line),
       llvm::ConstantAsMetadata::get(priority), outer});
}

void record_origin(llvm::Function& clone, llvm::MDNode* chain) {
  clone.setMetadata(kOriginMetadata, chain);
}

}  // namespace adarare::cloning
