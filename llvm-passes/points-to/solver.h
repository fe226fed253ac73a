// Solves a program's constraints. Loads, stores and indirect calls become edges of the graph as
// their pointers gain targets. Both stages use it: the second adds versions of memory.

#pragma once

#include <functional>
#include <vector>

#include "llvm-passes/points-to/copies.h"
#include "llvm-passes/points-to/memory.h"
#include "llvm-passes/points-to/versions.h"

namespace adarare::points_to {

class Solver {
 public:
  // Appends the effects of an indirect call that reaches outside code to the program. The procedure
  // is a declaration, or kOutsideCode.
  using OutsideCallModel = std::function<void(uint32_t call, ProcedureId)>;

  // The first stage. It completes the program with the constraints that it discovers.
  Solver(Program& program, Budget budget, OutsideCallModel model);
  // The second stage, on the completed program.
  Solver(Program& program, Budget budget, Versions versions);

  // False if the budget ran out, which leaves the answers incomplete.
  bool solve();

  size_t count_locations(Node node) { return sets_.size(members(node)); }
  template <typename Visitor>
  void for_each_location(Node node, const Visitor& visit) {
    sets_.for_each(members(node), [&](LocationId id) { visit(locations_[id]); });
  }

  // The objects that any of the nodes may point into, sorted.
  std::vector<ObjectId> objects(llvm::ArrayRef<Node> nodes);

  // In no particular order. Outside code is kOutsideCode or a declaration.
  llvm::ArrayRef<ProcedureId> callees(uint32_t call) const { return callees_[call]; }
  const Budget& budget() const { return budget_; }

 private:
  enum Watch : uint32_t { kAccess, kCopy, kCall, kWatchKinds };

  // How much of each of the program's lists is in the graph.
  struct Progress {
    size_t objects = 0;
    size_t assignments = 0;
    size_t accesses = 0;
    size_t copies = 0;
    size_t calls = 0;
  };

  Node vertex(Node node);
  SetId members(Node node) { return graph_.members(vertex(node)); }
  bool has_links(size_t access) const {
    return access < versions_.links.size() && !versions_.links[access].empty();
  }
  bool is_first_stage() const { return model_ != nullptr; }

  void add_new_constraints();
  void add_versions();
  void on_new_targets(uint32_t tag, SetId added);
  void access_unordered(const Access& access, Node near, SetId targets);
  void access_ordered(const Access& access, llvm::ArrayRef<Versions::Link> links, Location target);
  void call_indirectly(uint32_t call, ProcedureId callee);
  void bind(uint32_t call, ProcedureId callee);

  Program& program_;
  Budget budget_;
  OutsideCallModel model_;
  Versions versions_;
  SharedSets sets_{budget_};
  Locations locations_{program_, sets_, budget_};
  Graph graph_{sets_, locations_, budget_};
  CopySplitter splitter_{program_, budget_};
  Memory memory_{graph_, budget_, [this](Location cell) { splitter_.add_cell(cell); }};

  Progress progress_;
  std::vector<Node> vertices_;  // The graph's node for each of the program's.
  OffsetsMap<Node> shared_[2];  // See access_unordered.
  std::vector<llvm::SmallVector<ProcedureId, 1>> callees_;
  llvm::DenseMap<SetId, SetId> objects_;  // Of each set of locations.
};

}  // namespace adarare::points_to
