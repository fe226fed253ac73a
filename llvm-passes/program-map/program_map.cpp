#include "llvm-passes/program-map/program_map.h"

#include "libadarare/binary/map_format.h"
#include "llvm-passes/embed_section.h"
#include "llvm-passes/program-map/flow_graph.h"
#include "llvm-passes/program-map/line_table.h"

namespace adarare::program_map {

bool embed_program_map(llvm::Module& module, llvm::StringRef policy) {
  const CounterFinder counters(module);
  std::optional<FlowGraph> graph = trace_flow(module, counters);
  if (!graph) return false;
  uint32_t map_size = counters.declared_map_size();
  for (const Node& node : *graph) map_size = std::max(map_size, node.id + 1);
  embed_section(module, binary::kMapSection,
                encode(module, simplify(std::move(*graph)), map_size, policy));
  embed_line_table(module, counters);
  return true;
}

}  // namespace adarare::program_map
