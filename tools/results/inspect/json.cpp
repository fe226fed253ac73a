#include "libadarare/support/json.h"

#include "libadarare/binary/program_map.h"
#include "tools/results/inspect/inspect.h"

namespace adarare::inspect {
namespace {

constexpr int kJsonFormat = 1;

Json site_json(const binary::CallSite& site) {
  return {{"caller", binary::demangle(site.caller)},
          {"callee", binary::demangle(site.callee)},
          {"file", site.file},
          {"line", site.line},
          {"priority", site.priority}};
}

Json clones_json(const binary::ProgramMap& map) {
  Json clones = Json::array();
  for (const binary::Function& function : map.functions()) {
    if (!function.is_clone()) continue;
    Json context = Json::array();
    for (const binary::CallSite& site : map.context(function)) context.push_back(site_json(site));
    clones.push_back({{"symbol", symbol_of(function)},
                      {"function", binary::demangle(function.name)},
                      {"edges", function.edge_count},
                      {"priority", context.back()["priority"]},
                      {"context", context}});
  }
  return clones;
}

Json edges_json(const binary::ProgramMap& map) {
  Json edges = Json::array();
  for (const binary::Edge& edge : map.edges()) {
    edges.push_back({{"id", edge.id},
                     {"symbol", symbol_of(map.function_of(edge))},
                     {"original", edge.original},
                     {"file", edge.file},
                     {"line", edge.line},
                     {"depth", edge.depth},
                     {"memory_calls", edge.memory_calls},
                     {"choice", edge.is_choice},
                     {"entry", edge.is_entry},
                     {"predecessors", map.predecessors(edge.id)}});
  }
  return edges;
}

Json map_json(const binary::ProgramMap& map, const Totals& totals, const Options& options) {
  Json json = {{"policy", map.policy()},
               {"map_size", map.map_size()},
               {"edge_count", map.edges().size()},
               {"original_edge_count", totals.original_edges},
               {"entry_edge_count", totals.entry_edges},
               {"original_function_count", map.functions().size() - totals.clones},
               {"stored_bytes", map.stored_bytes()},
               {"clones", clones_json(map)}};
  if (options.edges) json["edges"] = edges_json(map);
  return json;
}

}  // namespace

std::string as_json(const Findings& findings, const Options& options) {
  Json json = {{"format", kJsonFormat},
               {"program", findings.program},
               {"token_count", findings.tokens},
               {"comparison_count", findings.comparisons},
               {"probe_count", findings.probes}};
  if (findings.map) {
    json["map"] = map_json(*findings.map, findings.totals, options);
  } else {
    json["map"] = nullptr;
    json["reason"] = findings.absence.code;
    json["advice"] = findings.absence.advice;
  }
  // File names need not be UTF-8.
  return adarare::json_text(json);
}

}  // namespace adarare::inspect
