#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <limits>

#include "llvm-passes/program-map/flow_graph.h"

namespace adarare::program_map {
namespace {

constexpr NodeIndex kDropped = std::numeric_limits<NodeIndex>::max();

using Links = std::vector<llvm::SmallVector<NodeIndex, 2>>;

// The nodes in `order`, and then all that `next` leads to from them, breadth first.
template <typename Next>
std::vector<NodeIndex> closure(std::vector<NodeIndex> order, size_t size, const Next& next) {
  std::vector<bool> seen(size);
  for (const NodeIndex node : order) seen[node] = true;
  for (size_t i = 0; i < order.size(); ++i) {
    for (const NodeIndex found : next(order[i])) {
      if (!seen[found]) order.push_back(found);
      seen[found] = true;
    }
  }
  return order;
}

std::vector<NodeIndex> nodes_by_id(const FlowGraph& graph) {
  std::vector<NodeIndex> nodes;
  for (NodeIndex node = 0; node < graph.size(); ++node) {
    if (!graph[node].is_junction()) nodes.push_back(node);
  }
  llvm::sort(nodes, [&](NodeIndex a, NodeIndex b) { return graph[a].id < graph[b].id; });
  return nodes;
}

// The nodes that lie on a way to an id, from a root or from another id. Each junction that is not a
// root comes after at least one of its predecessors.
std::vector<NodeIndex> useful_nodes(const FlowGraph& graph, const std::vector<NodeIndex>& edges) {
  const auto before = [&](NodeIndex node) -> const auto& { return graph[node].before; };
  Links after(graph.size());
  std::vector<NodeIndex> sources;
  for (const NodeIndex node : closure(edges, graph.size(), before)) {
    for (const NodeIndex previous : graph[node].before) after[previous].push_back(node);
    if (graph[node].is_root || !graph[node].is_junction()) sources.push_back(node);
  }
  return closure(
      sources, graph.size(), [&](NodeIndex node) -> const auto& { return after[node]; });
}

}  // namespace

FlowGraph simplify(FlowGraph graph) {
  std::vector<NodeIndex> kept = nodes_by_id(graph);
  const std::vector<NodeIndex> useful = useful_nodes(graph, kept);

  // A junction with one way in is replaced by the node that this comes from.
  std::vector<NodeIndex> stand_in(graph.size(), kDropped);
  for (const NodeIndex node : useful) {
    const Node& found = graph[node];
    const bool passes_on = found.is_junction() && !found.is_root && found.before.size() == 1;
    stand_in[node] = passes_on ? stand_in[found.before.front()] : node;
  }
  for (NodeIndex node = 0; node < graph.size(); ++node) {
    if (graph[node].is_junction() && stand_in[node] == node) kept.push_back(node);
  }

  std::vector<NodeIndex> position(graph.size());
  for (NodeIndex i = 0; i < kept.size(); ++i) position[kept[i]] = i;
  FlowGraph simple;
  simple.reserve(kept.size());
  for (const NodeIndex node : kept) {
    auto& before = simple.emplace_back(std::move(graph[node])).before;
    llvm::erase_if(before, [&](NodeIndex previous) { return stand_in[previous] == kDropped; });
    for (NodeIndex& previous : before) previous = position[stand_in[previous]];
    llvm::sort(before);
    before.erase(std::unique(before.begin(), before.end()), before.end());
  }
  return simple;
}

}  // namespace adarare::program_map
