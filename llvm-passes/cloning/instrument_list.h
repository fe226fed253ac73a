// AFL++'s allow and deny lists (AFL_LLVM_ALLOWLIST, AFL_LLVM_DENYLIST), read as AFL++ reads them.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/Module.h>

#include <string>
#include <vector>

namespace adarare::cloning {

class InstrumentList {
 public:
  // A list that cannot be read counts as empty: AFL++ is about to report it.
  explicit InstrumentList(int afl_version);

  bool admits(const llvm::Function& function) const;

  // Whether this is an allow list that names the function or the file of any code in `function`,
  // by its debug information. AFL++ looks only at the name and the first instruction, and so loses
  // whatever was inlined.
  bool allows_code_in(const llvm::Function& function) const;

  // Whether a function's entry must match the whole name, and not just its end.
  bool matches_whole_names() const { return matches_whole_names_; }

  // For functions that we have named, so that they and no others have `mark` in their names. If the
  // list would shut out any of them, this points AFL++'s pass at a copy that admits them, and
  // treats every other function as before. Returns false if it could not.
  bool extend_to(llvm::ArrayRef<llvm::Function*> functions, llvm::StringRef mark) const;

 private:
  void add_line(std::string line);
  bool lists_name(llvm::StringRef symbol) const;

  bool matches_whole_names_;
  const char* variable_ = nullptr;  // the one that named the list
  bool denies_ = true;
  std::vector<std::string> functions_;
  std::vector<std::string> files_;
};

}  // namespace adarare::cloning
