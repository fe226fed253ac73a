#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/IR/Module.h>

#include <string>

#include "llvm-passes/program-map/flow_graph.h"

namespace adarare::program_map {

// The section's bytes, as docs/program-map.md lays them out. `graph` comes from simplify().
std::string encode(const llvm::Module& module, const FlowGraph& graph, uint32_t map_size,
                   llvm::StringRef policy);

}  // namespace adarare::program_map
