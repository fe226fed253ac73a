#pragma once

#include <algorithm>
#include <vector>

#include "llvm-passes/points-to/program.h"
#include "llvm/ADT/ArrayRef.h"

namespace adarare::points_to {

// Tarjan's algorithm, without recursion. Reports each strongly connected component after all that
// it leads to. `successor(vertex, n)` gives the nth successor, or kNone after the last.
template <typename Successor, typename Report>
void for_each_component(uint32_t vertex_count, const Successor& successor, const Report& report) {
  struct Frame {
    uint32_t vertex;
    uint32_t next_edge;
    uint32_t position;  // In `open`, from 1.
  };
  constexpr uint32_t kUnvisited = 0;
  std::vector<uint32_t> lowest(vertex_count, kUnvisited);  // kNone once reported.
  std::vector<uint32_t> open;
  std::vector<Frame> path;
  const auto enter = [&](uint32_t vertex) {
    open.push_back(vertex);
    lowest[vertex] = open.size();
    path.push_back({vertex, 0, lowest[vertex]});
  };

  // From the back, so that unrelated vertices are reported in falling order.
  for (uint32_t root = vertex_count; root-- > 0;) {
    if (lowest[root] == kUnvisited) enter(root);
    while (!path.empty()) {
      const auto [vertex, edge, position] = path.back();
      const uint32_t next = successor(vertex, edge);
      if (next == kNone) {
        path.pop_back();
        if (lowest[vertex] != position) continue;
        const auto component = llvm::ArrayRef<uint32_t>(open).drop_front(position - 1);
        for (const uint32_t member : component) lowest[member] = kNone;
        report(component);
        open.resize(position - 1);
      } else if (lowest[next] == kUnvisited) {
        enter(next);
      } else {
        lowest[vertex] = std::min(lowest[vertex], lowest[next]);
        ++path.back().next_edge;
      }
    }
  }
}

}  // namespace adarare::points_to
