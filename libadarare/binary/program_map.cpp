#include "libadarare/binary/program_map.h"

#include <cxxabi.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <memory>

#include "libadarare/binary/elf_section.h"
#include "libadarare/binary/map_format.h"
#include "libadarare/binary/section_cursor.h"
#include "libadarare/support/limits.h"

namespace adarare::binary {

// Checks every index, so that the map's users need not. Time and memory are linear in the bytes.
class MapParser {
 public:
  MapParser(ProgramMap& map, const std::filesystem::path& program)
      : map_(map),
        cursor_(SectionCursor(*map.section_, kMapSection, program)
                    .take_largest_body(kMapMagic, kMapFormat, "the program map in {} has"),
                kMapSection, program) {}

  void parse() {
    strings_.resize(cursor_.take_count());
    for (std::string_view& text : strings_) text = cursor_.take(cursor_.take_varint());
    map_.policy_ = take_string();
    map_.map_size_ = cursor_.take_below(kLargestMap + 1);
    for (uint32_t left = cursor_.take_count(); left > 0; --left) map_.sites_.push_back(take_site());
    for (uint32_t left = cursor_.take_count(); left > 0; --left)
      map_.functions_.push_back(take_function());
    take_edges();
    take_graph();
    // What follows is left for later releases to add to.
  }

 private:
  std::string_view take_string() { return strings_[cursor_.take_below(strings_.size())]; }

  // Only a site that was read earlier, so no chain is a cycle.
  std::optional<uint32_t> take_site_index() {
    const uint32_t number = cursor_.take_below(map_.sites_.size() + 1);
    return number == 0 ? std::nullopt : std::optional(number - 1);
  }

  CallSite take_site() {
    CallSite site;
    site.caller = take_string();
    site.callee = take_string();
    site.file = take_string();
    site.line = cursor_.take_varint();
    const uint64_t low = cursor_.take_number(4);
    site.priority = std::bit_cast<double>(low | uint64_t{cursor_.take_number(4)} << 32);
    cursor_.require(std::isfinite(site.priority));
    site.outer = take_site_index();
    return site;
  }

  Function take_function() {
    Function function;
    function.name = take_string();
    function.depth = cursor_.take_varint();
    function.site = take_site_index();
    if (function.is_clone()) function.clone_number = cursor_.take_varint();
    return function;
  }

  // An edge is stored as its differences from the one before.
  Edge take_edge(const Edge& previous) {
    Edge edge = previous;
    const uint32_t flags = cursor_.take_varint();
    const auto has = [&](uint32_t flag) { return (flags & flag) != 0; };
    edge.is_choice = has(kEdgeIsChoice);
    edge.id += 1 + (has(kEdgeSkipsIds) ? cursor_.take_below(kLargestMap) : 0);
    if (has(kEdgeChangesFunction)) edge.function = cursor_.take_varint();
    if (has(kEdgeChangesFile)) edge.file = take_string();
    edge.original =
        has(kEdgeIsCopy) ? after_step(previous.original, cursor_.take_varint()) : edge.id;
    edge.memory_calls = has(kEdgeHandlesMemory) ? cursor_.take_varint() : 0;
    edge.line = after_step(previous.line, cursor_.take_varint());
    cursor_.require(edge.id < map_.map_size_ && edge.function < map_.functions_.size());
    edge.depth = map_.function_of(edge).depth;
    return edge;
  }

  void take_edges() {
    map_.edges_.resize(cursor_.take_count());
    Edge previous;
    for (Edge& edge : map_.edges_) {
      previous = edge = take_edge(previous);
      ++map_.functions_[edge.function].edge_count;
    }
    for (const Edge& edge : map_.edges_) {
      const Edge* original = map_.find(edge.original);
      cursor_.require(original != nullptr && original->original == original->id);
    }
  }

  void take_graph() {
    const size_t edges = map_.edges_.size();
    const size_t junctions = cursor_.take_count();
    std::vector<EdgeGraph::Link> links;
    std::vector<EdgeGraph::Node> roots;
    // The last edge and the last junction that were named: the next is seldom far from them.
    uint32_t last_edge = 0;
    uint32_t last_junction = 0;
    for (EdgeGraph::Node node = 0; node < edges + junctions; ++node) {
      const uint32_t heading = cursor_.take_varint();
      if (heading % 2 == 1) roots.push_back(node);
      for (uint32_t left = heading / 2; left > 0; --left) {
        const uint32_t link = cursor_.take_varint();
        const bool from_junction = link % 2 == 1;
        uint32_t& last = from_junction ? last_junction : last_edge;
        last = after_step(last, link / 2);
        cursor_.require(last < (from_junction ? junctions : edges));
        links.push_back({static_cast<EdgeGraph::Node>(last + (from_junction ? edges : 0)), node});
      }
    }
    map_.graph_ = EdgeGraph(edges, junctions, links);
    mark_entries(roots);
  }

  // A root is a node that control can reach from outside the graph.
  void mark_entries(const std::vector<EdgeGraph::Node>& roots) {
    std::vector<EdgeGraph::Node> junctions;
    for (const EdgeGraph::Node root : roots) {
      if (map_.graph_.is_junction(root)) {
        junctions.push_back(root);
      } else {
        map_.edges_[root].is_entry = true;
      }
    }
    for (const EdgeGraph::Node node : map_.graph_.edges_after(junctions)) {
      map_.edges_[node].is_entry = true;
    }
  }

  ProgramMap& map_;
  SectionCursor cursor_;
  std::vector<std::string_view> strings_;
};

ProgramMap::ProgramMap(std::string section, const std::filesystem::path& program)
    : section_(std::make_shared<const std::string>(std::move(section))) {
  MapParser(*this, program).parse();
}

const Edge* ProgramMap::find(EdgeId id) const {
  if (edges_.empty()) return nullptr;
  // AFL++ seldom leaves gaps.
  const size_t guess = id - edges_.front().id;
  if (guess < edges_.size() && edges_[guess].id == id) return &edges_[guess];
  const auto found = std::partition_point(edges_.begin(), edges_.end(),
                                          [&](const Edge& edge) { return edge.id < id; });
  return found != edges_.end() && found->id == id ? &*found : nullptr;
}

std::vector<CallSite> ProgramMap::context(const Function& function) const {
  std::vector<CallSite> chain;
  for (auto site = function.site; site; site = chain.back().outer) chain.push_back(sites_[*site]);
  std::reverse(chain.begin(), chain.end());
  return chain;
}

std::vector<EdgeId> ProgramMap::predecessors(EdgeId id) const {
  return neighbours(id, &EdgeGraph::edges_before);
}

std::vector<EdgeId> ProgramMap::successors(EdgeId id) const {
  return neighbours(id, &EdgeGraph::edges_after);
}

std::vector<EdgeId> ProgramMap::neighbours(EdgeId id, Walk walk) const {
  const Edge* edge = find(id);
  if (edge == nullptr) return {};
  const auto node = static_cast<EdgeGraph::Node>(edge - edges_.data());
  std::vector<EdgeId> ids;
  for (const EdgeGraph::Node next : (graph_.*walk)({&node, 1})) ids.push_back(edges_[next].id);
  return ids;
}

std::optional<ProgramMap> read_program_map(const std::filesystem::path& program) {
  std::optional<std::string> section = read_elf_section(program, kMapSection);
  if (!section) return std::nullopt;
  return ProgramMap(std::move(*section), program);
}

std::string demangle(std::string_view symbol) {
  std::string name(symbol);
  // The demangler also reads bare types, and would turn a C function named f into "float".
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> readable(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return readable ? readable.get() : name;
}

}  // namespace adarare::binary
