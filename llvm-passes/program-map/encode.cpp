#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringMap.h>

#include <bit>

#include "libadarare/binary/map_format.h"
#include "llvm-passes/cloning/origin.h"
#include "llvm-passes/embed_section.h"
#include "llvm-passes/program-map/calls.h"
#include "llvm-passes/program-map/flow_graph.h"
#include "llvm-passes/program-map/record.h"

namespace adarare::program_map {
namespace {

using IdsByFunction = llvm::MapVector<const llvm::Function*, std::vector<uint32_t>>;

// A clone has the same code as its original, so their ids pair up in order. Where the original is
// gone or was not instrumented, its first clone takes its place.
llvm::DenseMap<uint32_t, uint32_t> originals_of_copies(const IdsByFunction& ids_in) {
  llvm::StringMap<const std::vector<uint32_t>*> models;
  for (const auto& [function, ids] : ids_in) {
    if (!cloning::is_clone(*function)) models[function->getName()] = &ids;
  }
  llvm::DenseMap<uint32_t, uint32_t> originals;
  for (const auto& [function, ids] : ids_in) {
    const std::optional<cloning::CloneOrigin> origin = cloning::clone_origin(*function);
    if (!origin) continue;
    const std::vector<uint32_t>& model = *models.try_emplace(origin->name, &ids).first->second;
    if (&model == &ids || model.size() != ids.size()) continue;
    for (size_t i = 0; i < ids.size(); ++i) originals[ids[i]] = model[i];
  }
  return originals;
}

// Where an edge has no line of its own, that of its function is the next best.
std::pair<llvm::StringRef, uint32_t> source_line(const Node& edge) {
  if (edge.place != nullptr) return {edge.place->getFilename(), edge.place->getLine()};
  const llvm::DISubprogram* function = edge.function->getSubprogram();
  if (function == nullptr) return {"", 0};
  return {function->getFilename(), function->getLine()};
}

class MapEncoder {
 public:
  MapEncoder(const llvm::Module& module, const FlowGraph& graph) {
    const auto edges = llvm::make_range(
        graph.begin(), llvm::find_if(graph, [](const Node& node) { return node.is_junction(); }));
    for (const Node& edge : edges) ids_in_[edge.function].push_back(edge.id);
    originals_ = originals_of_copies(ids_in_);

    const auto depths = call_depths(module);
    for (const auto& [function, ids] : ids_in_) put_function(*function, depths.lookup(function));
    for (const Node& edge : edges) put_edge(edge);
    links_.rows = graph.size() - edges_.rows;
    for (const Node& node : graph) put_links(node);
  }

  std::string body(uint32_t map_size, llvm::StringRef policy) && {
    const uint32_t policy_index = index_of(policy);
    std::string body;
    strings_.append_to(body);
    append_varint(body, policy_index);
    append_varint(body, map_size);
    for (const Table* table : {&sites_, &functions_, &edges_, &links_}) table->append_to(body);
    return body;
  }

 private:
  // What the reader carries from one edge to the next.
  struct EdgeFields {
    uint32_t id = 0;
    uint32_t function = 0;
    llvm::StringRef file;
    uint32_t line = 0;
    uint32_t original = 0;
  };

  uint32_t index_of(llvm::StringRef text) {
    const auto [entry, is_new] = string_indices_.try_emplace(text, strings_.rows);
    if (is_new) {
      ++strings_.rows;
      strings_.put(text.size());
      strings_.bytes += text;
    }
    return entry->second;
  }

  // The row of the chain's last site, counting from 1. Clones share the rows of their outer sites.
  uint32_t number_of(const llvm::MDNode* chain) {
    std::vector<const llvm::MDNode*> unwritten;
    for (const auto* link = chain; link != nullptr && site_numbers_.count(link) == 0;
         link = cloning::outer_chain(*link)) {
      unwritten.push_back(link);
    }
    for (const llvm::MDNode* link : llvm::reverse(unwritten)) {
      const cloning::ContextSite site = cloning::last_site(*link);
      for (const auto* text : {&site.caller, &site.callee, &site.file}) sites_.put(index_of(*text));
      sites_.put(site.line);
      const auto priority = std::bit_cast<uint64_t>(site.priority);
      append_little_endian(sites_.bytes, priority);
      append_little_endian(sites_.bytes, priority >> 32);
      sites_.put(site_numbers_.lookup(cloning::outer_chain(*link)));
      site_numbers_[link] = ++sites_.rows;
    }
    return site_numbers_.lookup(chain);
  }

  void put_function(const llvm::Function& function, uint32_t depth) {
    const std::optional<cloning::CloneOrigin> origin = cloning::clone_origin(function);
    ++functions_.rows;
    functions_.put(index_of(origin ? origin->name : function.getName()));
    functions_.put(depth);
    functions_.put(origin ? number_of(origin->chain) : 0);
    if (origin) functions_.put(origin->number);
  }

  void put_edge(const Node& edge) {
    const auto original = originals_.find(edge.id);
    const auto [file, line] = source_line(edge);
    const EdgeFields fields = {
        edge.id, static_cast<uint32_t>(ids_in_.find(edge.function) - ids_in_.begin()), file, line,
        original != originals_.end() ? original->second : edge.id};

    uint32_t flags = edge.is_choice ? binary::kEdgeIsChoice : 0;
    std::string optional;
    const auto put_if = [&](bool needed, uint32_t flag, uint32_t value) {
      if (!needed) return;
      flags |= flag;
      append_varint(optional, value);
    };
    put_if(fields.id != last_.id + 1, binary::kEdgeSkipsIds, fields.id - last_.id - 1);
    put_if(fields.function != last_.function, binary::kEdgeChangesFunction, fields.function);
    put_if(fields.file != last_.file, binary::kEdgeChangesFile, index_of(fields.file));
    put_if(fields.original != fields.id, binary::kEdgeIsCopy,
           binary::to_step(last_.original, fields.original));
    put_if(edge.memory_calls != 0, binary::kEdgeHandlesMemory, edge.memory_calls);

    ++edges_.rows;
    edges_.put(flags);
    edges_.bytes += optional;
    edges_.put(binary::to_step(last_.line, fields.line));
    last_ = fields;
  }

  void put_links(const Node& node) {
    links_.put(2 * node.before.size() + (node.is_root ? 1 : 0));
    for (const NodeIndex previous : node.before) {
      const bool is_junction = previous >= edges_.rows;
      const uint32_t index = is_junction ? previous - edges_.rows : previous;
      uint32_t& last = is_junction ? last_junction_ : last_edge_;
      links_.put(2 * binary::to_step(last, index) + (is_junction ? 1 : 0));
      last = index;
    }
  }

  IdsByFunction ids_in_;
  llvm::DenseMap<uint32_t, uint32_t> originals_;
  llvm::StringMap<uint32_t> string_indices_;
  llvm::DenseMap<const llvm::MDNode*, uint32_t> site_numbers_;
  EdgeFields last_;
  uint32_t last_edge_ = 0;
  uint32_t last_junction_ = 0;
  Table strings_;
  Table sites_;
  Table functions_;
  Table edges_;
  Table links_;  // its count is of the junctions alone
};

}  // namespace

std::string encode(const llvm::Module& module, const FlowGraph& graph, uint32_t map_size,
                   llvm::StringRef policy) {
  return with_header(binary::kMapMagic, binary::kMapFormat,
                     MapEncoder(module, graph).body(map_size, policy));
}

}  // namespace adarare::program_map
