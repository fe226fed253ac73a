#include "llvm-passes/tokens/tokens.h"

#include <llvm/IR/InstIterator.h>

#include "libadarare/binary/token_format.h"
#include "llvm-passes/embed_section.h"

namespace adarare::tokens {
namespace {

std::string encode(const Tokens& tokens) {
  std::string record(binary::kTokenMagic);
  append_little_endian(record, binary::kTokenFormat);
  append_little_endian(record, tokens.size());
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
  embed_section(module, binary::kTokenSection, encode(tokens));
}

}  // namespace adarare::tokens
