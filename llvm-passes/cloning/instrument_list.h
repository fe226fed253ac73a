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

  // Whether a function's entry must match the whole name, and not just its end.
  bool matches_whole_names() const { return matches_whole_names_; }

  // A clone's suffix can change what a `fun:` pattern makes of it. If the list would shut out any
  // of these clones, this points AFL++'s pass at a copy that admits them, and treats every other
  // function as before. Returns false if it could not.
  bool extend_to(llvm::ArrayRef<llvm::Function*> clones) const;

 private:
  void add_line(std::string line);
  bool lists_name(const llvm::Function& function) const;

  bool matches_whole_names_;
  const char* variable_ = nullptr;  // the one that named the list
  bool denies_ = true;
  std::vector<std::string> functions_;
  std::vector<std::string> files_;
};

}  // namespace adarare::cloning
