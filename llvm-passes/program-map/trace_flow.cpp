#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

#include "llvm-passes/program-map/calls.h"
#include "llvm-passes/program-map/flow_graph.h"

namespace adarare::program_map {
namespace {

// The optimiser gives line 0 to code that it merged from several lines.
const llvm::DILocation* place_of(const llvm::Instruction* instruction) {
  if (instruction == nullptr || llvm::isa<llvm::DbgInfoIntrinsic>(instruction)) return nullptr;
  const llvm::DILocation* place = instruction->getDebugLoc();
  return place != nullptr && place->getLine() != 0 ? place : nullptr;
}

// A block's first line after its counter, or else the line of the branch that leads to it.
const llvm::DILocation* place_of_block(const llvm::Instruction& counter) {
  for (const auto* next = counter.getNextNode(); next != nullptr; next = next->getNextNode()) {
    if (const llvm::DILocation* place = place_of(next)) return place;
  }
  const llvm::BasicBlock* previous = counter.getParent()->getUniquePredecessor();
  return previous != nullptr ? place_of(previous->getTerminator()) : nullptr;
}

class FlowTracer {
 public:
  FlowTracer(const llvm::Module& module, const CounterFinder& counters)
      : counters_(counters), restarting_(functions_that_restart(module)) {
    for (const llvm::Function& function : module) {
      for (const llvm::BasicBlock& block : function) {
        const bool is_root =
            block.isEntryBlock() && (!function.hasLocalLinkage() || function.hasAddressTaken());
        node_of_[&block] = add({.is_root = is_root, .function = &function});
      }
    }
    for (const llvm::Function& function : module) {
      for (const llvm::BasicBlock& block : function) trace(block);
    }
  }

  std::optional<FlowGraph> graph() && {
    if (ids_are_computed_) return std::nullopt;
    return std::move(graph_);
  }

 private:
  NodeIndex add(Node node) {
    graph_.push_back(std::move(node));
    return graph_.size() - 1;
  }

  void link(NodeIndex from, const llvm::BasicBlock& to) {
    graph_[node_of_[&to]].before.push_back(from);
  }

  void trace(const llvm::BasicBlock& block) {
    const NodeIndex top = node_of_[&block];
    NodeIndex current = top;
    for (const llvm::Instruction& instruction : block) {
      if (const std::optional<Counter> counter = counters_.counter_at(instruction)) {
        record(*counter, instruction, current);
      } else if (const llvm::Function* callee = direct_callee(instruction)) {
        if (handles_memory(*callee)) ++graph_[top].memory_calls;
        if (!callee->empty()) link(current, callee->getEntryBlock());
        if (restarting_.contains(callee)) current = add({.is_root = true, .before = {current}});
      }
    }
    for (const llvm::BasicBlock* next : llvm::successors(&block)) link(current, *next);
  }

  void record(const Counter& counter, const llvm::Instruction& instruction, NodeIndex current) {
    if (counter.kind == Counter::Kind::kComputed) ids_are_computed_ = true;
    for (const uint32_t id : counter.ids) {
      if (id == 0 || !ids_seen_.insert(id).second) continue;
      Node& top = graph_[node_of_[instruction.getParent()]];
      if (counter.kind == Counter::Kind::kBlock && top.is_junction()) {
        top.id = id;
        top.place = place_of_block(instruction);
        continue;
      }
      // A choice guards no code, so nothing is linked after it.
      const llvm::DILocation* place = place_of(counter.decision);
      add({.id = id,
           .is_choice = true,
           .function = instruction.getFunction(),
           .place = place != nullptr ? place : top.place,
           .before = {current}});
    }
  }

  const CounterFinder& counters_;
  const llvm::DenseSet<const llvm::Function*> restarting_;
  llvm::DenseMap<const llvm::BasicBlock*, NodeIndex> node_of_;
  llvm::DenseSet<uint64_t> ids_seen_;
  bool ids_are_computed_ = false;
  FlowGraph graph_;
};

}  // namespace

std::optional<FlowGraph> trace_flow(const llvm::Module& module, const CounterFinder& counters) {
  return FlowTracer(module, counters).graph();
}

}  // namespace adarare::program_map
