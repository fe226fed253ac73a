// What each entry of a program's coverage map stands for. adarare-clang-lto leaves this in the
// binary. docs/program-map.md describes it.
//
// This folder reads all that the compiler leaves in a binary: this map, line_table.h,
// target_tokens.h and comparison_sites.h. Each takes its section through elf_section.h and parses
// it with a SectionCursor. The *_format.h headers are shared with the passes that write the
// sections.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libadarare/binary/edge_graph.h"

namespace adarare::binary {

// A call that a clone was made for. The names are those of originals, mangled.
struct CallSite {
  std::string_view caller;
  std::string_view callee;
  std::string_view file;  // empty, with line 0, without debug information
  uint32_t line = 0;
  double priority = 0;
  std::optional<uint32_t> outer;  // the site that the caller was itself cloned for
};

struct Function {
  std::string_view name;         // mangled, and without a clone's suffix
  uint32_t clone_number = 0;     // N for the symbol NAME.pcs.N, and 0 for an original
  std::optional<uint32_t> site;  // a clone's index into sites()
  uint32_t depth = 0;            // the fewest calls from a root, such as main
  uint32_t edge_count = 0;

  bool is_clone() const { return site.has_value(); }
};

struct Edge {
  EdgeId id = 0;
  // Is the same for all copies of one edge, and is `id` in an original. It is always in the map.
  EdgeId original = 0;
  uint32_t function = 0;  // an index into functions()
  std::string_view file;  // empty, with line 0, without debug information
  uint32_t line = 0;
  uint32_t depth = 0;         // that of its function
  uint32_t memory_calls = 0;  // malloc, free, memcpy and the like
  bool is_choice = false;     // one outcome of a select or a comparison, rather than a block
  bool is_entry = false;      // may be covered while none of its predecessors is
};

// Its names point into storage that it shares with its copies, and last as long as any of them.
class ProgramMap {
 public:
  // `section` is the ELF section's contents, and `program` is only for messages. Throws Error if it
  // is damaged or newer.
  ProgramMap(std::string section, const std::filesystem::path& program);

  // The size of AFL++'s map. Every id is smaller, and a few of the smaller numbers are not ids.
  uint32_t map_size() const { return map_size_; }
  std::string_view policy() const { return policy_; }  // ADARARE_CS_POLICY at the link
  size_t stored_bytes() const { return section_->size(); }

  const std::vector<Edge>& edges() const { return edges_; }  // by rising id
  const std::vector<Function>& functions() const { return functions_; }
  const std::vector<CallSite>& sites() const { return sites_; }

  // Null for a number that is not an id.
  const Edge* find(EdgeId id) const;

  const Function& function_of(const Edge& edge) const { return functions_[edge.function]; }

  // The calls that lead to a clone, outermost first. Empty for an original.
  std::vector<CallSite> context(const Function& function) const;

  // The edges that can be counted just before or after this one, in its function or across a direct
  // call into another. Sorted, and empty for a number that is not an id. Each call is a short walk.
  std::vector<EdgeId> predecessors(EdgeId id) const;
  std::vector<EdgeId> successors(EdgeId id) const;

  // The same relation with the blocks that have no id left in, for passes over the whole program in
  // linear time. Node N is edges()[N].
  const EdgeGraph& graph() const { return graph_; }

 private:
  friend class MapParser;

  using Walk = decltype(&EdgeGraph::edges_before);
  std::vector<EdgeId> neighbours(EdgeId id, Walk walk) const;

  std::shared_ptr<const std::string> section_;
  uint32_t map_size_ = 0;
  std::string_view policy_;
  std::vector<Edge> edges_;
  std::vector<Function> functions_;
  std::vector<CallSite> sites_;
  EdgeGraph graph_;
};

// Nothing for a file that is not ELF or has no map. Throws Error for a file that cannot be read,
// and for a damaged or newer map.
std::optional<ProgramMap> read_program_map(const std::filesystem::path& program);

// A C++ symbol as a programmer would write it. Any other name comes back as it is.
std::string demangle(std::string_view symbol);

}  // namespace adarare::binary
