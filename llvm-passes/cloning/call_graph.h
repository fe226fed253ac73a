// The program's direct calls as plain records, with each recursive cycle folded into one node.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/InstrTypes.h>

#include <cstdint>
#include <string_view>
#include <vector>

#include "llvm-passes/cloning/afl_model.h"
#include "llvm-passes/cloning/obstacles.h"

namespace adarare::cloning {

// Each direct call that promotion made, and the indirect call that it stands in for.
using Promotions = llvm::DenseMap<const llvm::CallBase*, const llvm::CallBase*>;

struct Site {
  llvm::CallBase* call = nullptr;
  const llvm::CallBase* analysed = nullptr;  // the call as the points-to analysis saw it
  llvm::Function* callee = nullptr;
  uint32_t from = 0;  // the caller's group
  uint32_t to = 0;    // the callee's

  bool is_recursive() const { return from == to; }
  bool is_promoted() const { return call != analysed; }
};

// What is cloned as a whole: one function, or all those of a cycle. A function that cannot be
// cloned is always a group of its own, so that it does not hold back the rest of its cycle.
struct Group {
  std::vector<llvm::Function*> functions;
  std::vector<uint32_t> sites;  // the calls that they make
  uint64_t edges = 0;
  std::string_view obstacle;  // empty if the group can be cloned
  uint32_t incoming = 0;      // the sites in other groups that call it
  bool escapes = false;       // whether it can also be entered by address or from another module
};

// Sites and groups are in module order, which makes their indices a stable key.
struct CallGraph {
  std::vector<Site> sites;
  std::vector<Group> groups;
  uint64_t edges = 0;
  size_t own_functions = 0;  // those that are not a sanitizer's or AFL++'s
};

CallGraph build_call_graph(llvm::Module& module, const AflModel& afl, const Obstacles& obstacles,
                           const Promotions& promotions);

}  // namespace adarare::cloning
