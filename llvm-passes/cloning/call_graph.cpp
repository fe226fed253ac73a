#include "llvm-passes/cloning/call_graph.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>

namespace adarare::cloning {

// A function as llvm::scc_iterator sees it.
struct CycleNode {
  std::vector<CycleNode*> callees;
  CycleNode* leader = nullptr;  // the first of its cycle in module order
  uint32_t group = 0;
};

}  // namespace adarare::cloning

template <>
struct llvm::GraphTraits<adarare::cloning::CycleNode*> {
  using NodeRef = adarare::cloning::CycleNode*;
  using ChildIteratorType = std::vector<NodeRef>::iterator;
  static NodeRef getEntryNode(NodeRef root) { return root; }
  static ChildIteratorType child_begin(NodeRef node) { return node->callees.begin(); }
  static ChildIteratorType child_end(NodeRef node) { return node->callees.end(); }
};

namespace adarare::cloning {
namespace {

// Whether `value`, which is the function or a constant made from it, is used other than for calls.
bool address_escapes(const llvm::Function& function, const llvm::Value& value) {
  if (const auto* symbol = llvm::dyn_cast<llvm::GlobalValue>(&value)) {
    if (!symbol->hasLocalLinkage() || llvm::isa<llvm::GlobalVariable>(symbol)) return true;
  }
  return llvm::any_of(value.uses(), [&](const llvm::Use& use) {
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(use.getUser());
    // Sanitizers make a function mention itself: UBSan in its prologue, ASan in its stack frame.
    if (instruction == nullptr) {
      return use.getUser() != &function && (llvm::isa<llvm::Function>(use.getUser()) ||
                                            address_escapes(function, *use.getUser()));
    }
    if (llvm::isa<llvm::PtrToIntOperator>(value)) return instruction->getFunction() != &function;
    const auto* call = llvm::dyn_cast<llvm::CallBase>(instruction);
    return call == nullptr || !call->isCallee(&use);
  });
}

std::vector<Site> find_sites(const std::vector<llvm::Function*>& functions,
                             const Promotions& promotions) {
  std::vector<Site> sites;
  for (llvm::Function* function : functions) {
    for (llvm::Instruction& instruction : llvm::instructions(*function)) {
      auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      llvm::Function* callee = call != nullptr ? direct_callee(*call) : nullptr;
      if (callee == nullptr) continue;
      const llvm::CallBase* indirect = promotions.lookup(call);
      sites.push_back({call, indirect != nullptr ? indirect : call, callee});
    }
  }
  return sites;
}

void find_leaders(std::vector<CycleNode>& nodes) {
  CycleNode root;
  for (CycleNode& node : nodes) root.callees.push_back(&node);
  for (auto cycle = llvm::scc_begin(&root); !cycle.isAtEnd(); ++cycle) {
    CycleNode* leader = *std::min_element(cycle->begin(), cycle->end());
    for (CycleNode* member : *cycle) member->leader = leader;
  }
}

}  // namespace

CallGraph build_call_graph(llvm::Module& module, const AflModel& afl, const Obstacles& obstacles,
                           const Promotions& promotions) {
  std::vector<llvm::Function*> functions;
  for (llvm::Function& function : module) {
    if (!function.isDeclarationForLinker()) functions.push_back(&function);
  }
  CallGraph graph;
  graph.sites = find_sites(functions, promotions);

  std::vector<CycleNode> nodes(functions.size());
  llvm::DenseMap<const llvm::Function*, CycleNode*> node_of;
  for (size_t i = 0; i < functions.size(); ++i) node_of[functions[i]] = &nodes[i];
  for (const Site& site : graph.sites) {
    if (!obstacles.of(*site.callee).empty()) continue;
    node_of[site.call->getFunction()]->callees.push_back(node_of[site.callee]);
  }
  find_leaders(nodes);

  for (llvm::Function* function : functions) {
    CycleNode& node = *node_of[function];
    if (node.leader == &node) {
      node.group = graph.groups.size();
      graph.groups.push_back({.obstacle = obstacles.of(*function)});
    }
    node.group = node.leader->group;
    Group& group = graph.groups[node.group];
    const uint64_t edges = afl.edges(*function);
    group.functions.push_back(function);
    group.edges += edges;
    group.escapes = group.escapes || address_escapes(*function, *function);
    graph.edges += edges;
    if (!afl.is_tooling(*function)) ++graph.own_functions;
  }

  for (uint32_t index = 0; index < graph.sites.size(); ++index) {
    Site& site = graph.sites[index];
    site.from = node_of[site.call->getFunction()]->group;
    site.to = node_of[site.callee]->group;
    graph.groups[site.from].sites.push_back(index);
    if (!site.is_recursive()) ++graph.groups[site.to].incoming;
  }
  return graph;
}

}  // namespace adarare::cloning
