#pragma once

#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

#include <optional>
#include <vector>

#include "libadarare/binary/comparison_format.h"
#include "llvm-passes/points-to/sanitizers.h"

namespace adarare::comparisons {

constexpr unsigned kWideBits = 128;

// A comparison in the form in which it is recorded.
struct Site {
  llvm::Instruction* instruction = nullptr;
  binary::ComparisonKind kind = binary::ComparisonKind::kEqual;
  llvm::Value* left = nullptr;
  llvm::Value* right = nullptr;  // null for a switch
  bool right_is_constant = false;

  // Of integers. Only the low `bits` of the operands decide the outcome.
  unsigned bits = 0;
  bool is_signed = false;

  // Of a call: the arguments that limit how many bytes it compares.
  llvm::SmallVector<llvm::Value*, 2> lengths;
  // Whether the operand is a std::string, and the position at which the left one is entered.
  bool left_is_object = false;
  bool right_is_object = false;
  llvm::Value* position = nullptr;
  // Of a call through a pointer: it is recorded only if that leads to one of these.
  llvm::SmallVector<llvm::Function*, 2> callees;

  // Of a probe, which is recorded just before `instruction`. With an object, the left operand is a
  // pointer, and what is recorded is how many strides it lies into that.
  binary::SiteRole role = binary::SiteRole::kTest;
  llvm::Value* object = nullptr;
  uint64_t stride = 1;

  bool is_real() const { return left->getType()->isFloatingPointTy(); }
  // Such a call has no right operand. It is recorded against binary::kNumberProbe.
  bool parses_number() const { return binary::compares_bytes(kind) && right == nullptr; }

  // `bits` as 1, 2, 4 or 8 bytes, and 0 for a comparison of bytes.
  unsigned width() const { return llvm::PowerOf2Ceil(bits) / 8; }
};

// Nothing unless the instruction is a comparison of a kind that can be recorded.
std::optional<Site> as_site(llvm::Instruction& instruction);

// The same for a call.
std::optional<Site> call_site(llvm::CallBase& call);

// Every site costs a test in every run. This refuses those that are not the program's own, that
// cannot depend on its input, or that random changes to the input pass with ease.
bool is_worth_recording(const Site& site, const points_to::Sanitizers& sanitizers);

// Whether the value was read from, or made by, the code of AFL++ or of a sanitizer.
bool comes_from_tool(const llvm::Value& value, const points_to::Sanitizers& sanitizers);

// The probes that a function is to get. It may have AFL++'s counters already.
std::vector<Site> find_probes(llvm::Function& function, const points_to::Sanitizers& sanitizers);

// Stores the sites in the section that comparison_format.h names, and returns the table's key.
uint64_t embed_table(llvm::Module& module, llvm::ArrayRef<Site> sites);

}  // namespace adarare::comparisons
