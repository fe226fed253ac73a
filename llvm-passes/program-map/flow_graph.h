// How control gets from one of AFL++'s ids to the next. libadarare/binary/edge_graph.h says why it
// also has junctions, which are nodes without an id.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "llvm-passes/program-map/counters.h"

namespace adarare::program_map {

using NodeIndex = uint32_t;

struct Node {
  uint32_t id = 0;       // 0, which AFL++ never gives out, for a junction
  bool is_root = false;  // control can get here from outside the graph
  bool is_choice = false;
  uint32_t memory_calls = 0;
  const llvm::Function* function = nullptr;
  const llvm::DILocation* place = nullptr;  // null without debug information
  llvm::SmallVector<NodeIndex, 2> before;

  bool is_junction() const { return id == 0; }
};

using FlowGraph = std::vector<Node>;

// Has a node for each block and each choice, in the module's order. Blocks are linked by branches,
// by unwinding and by direct calls. Returns need no link, since the block that made the call has
// been counted too. Nothing if the program computes its ids at run time.
std::optional<FlowGraph> trace_flow(const llvm::Module& module, const CounterFinder& counters);

// The same relation between ids, with only the junctions where paths meet. The nodes with ids come
// first, by rising id.
FlowGraph simplify(FlowGraph graph);

// The section's bytes, as docs/program-map.md lays them out. `graph` comes from simplify().
std::string encode(const llvm::Module& module, const FlowGraph& graph, uint32_t map_size,
                   llvm::StringRef policy);

}  // namespace adarare::program_map
