// Tokens: the constants that a program compares its input with. A fuzzer that writes them into its
// inputs passes checks that random bytes would not.
//
// embed_tokens() shows every instruction to the two collectors, integers.cpp and strings.cpp.
#pragma once

#include <llvm/IR/Module.h>

#include <set>
#include <string>

namespace adarare::tokens {

using Tokens = std::set<std::string>;

// Whether the value is a loop's counter, before or after its step.
bool is_counter(const llvm::Value* value);

// Adds the operands of comparisons and the cases of switches, as they would appear in a file.
void collect_integers(const llvm::Instruction& instruction, Tokens& tokens);

// Adds the constant strings that a call hands to strcmp, memcmp or a function named like them.
void collect_strings(const llvm::Instruction& instruction, Tokens& tokens);

// Stores the module's tokens in the section that libadarare/binary/token_format.h names.
void embed_tokens(llvm::Module& module);

}  // namespace adarare::tokens
