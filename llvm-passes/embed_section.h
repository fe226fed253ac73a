#pragma once

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <cstdint>
#include <string>

namespace adarare {

inline void append_little_endian(std::string& bytes, uint64_t number, unsigned width = 4) {
  for (unsigned i = 0; i < width; ++i) bytes += static_cast<char>(number >> 8 * i);
}

// Leaves `bytes` in the binary, as a read-only section that the program itself never touches.
inline void embed_section(llvm::Module& module, llvm::StringRef section, llvm::StringRef bytes) {
  llvm::Constant* contents =
      llvm::ConstantDataArray::getString(module.getContext(), bytes, /*AddNull=*/false);
  auto* record =
      new llvm::GlobalVariable(module, contents->getType(), /*isConstant=*/true,
                               llvm::GlobalValue::PrivateLinkage, contents, section.drop_front());
  record->setSection(section);
  record->setAlignment(llvm::Align(1));
  // This sets SHF_GNU_RETAIN against --gc-sections. strip keeps the section because it is loaded.
  llvm::appendToUsed(module, {record});
}

}  // namespace adarare
