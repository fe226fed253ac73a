#include "llvm-passes/tokens/tokens.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "libadarare/binary/token_format.h"

namespace adarare::tokens {
namespace {

std::string encode(const Tokens& tokens) {
  std::string record(binary::kTokenMagic);
  for (const uint32_t number : {binary::kTokenFormat, static_cast<uint32_t>(tokens.size())}) {
    for (int shift = 0; shift < 32; shift += 8) record += static_cast<char>(number >> shift);
  }
  for (const std::string& token : tokens) record += static_cast<char>(token.size()) + token;
  return record;
}

}  // namespace

void embed_tokens(llvm::Module& module) {
  Tokens tokens;
  for (const llvm::Function& function : module) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      if (instruction.hasMetadata("nosanitize")) continue;  // a sanitizer's own check
      collect_integers(instruction, tokens);
      collect_strings(instruction, tokens);
    }
  }

  llvm::Constant* bytes =
      llvm::ConstantDataArray::getString(module.getContext(), encode(tokens), /*AddNull=*/false);
  auto* record =
      new llvm::GlobalVariable(module, bytes->getType(), /*isConstant=*/true,
                               llvm::GlobalValue::PrivateLinkage, bytes, "adarare.tokens");
  record->setSection(binary::kTokenSection);
  record->setAlignment(llvm::Align(1));
  // This sets SHF_GNU_RETAIN against --gc-sections. strip keeps the section because it is loaded.
  llvm::appendToUsed(module, {record});
}

}  // namespace adarare::tokens
