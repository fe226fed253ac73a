// Every block of a program, with its source lines, its comparisons and where control goes from it.
// docs/program-map.md describes it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "libadarare/binary/edge_graph.h"

namespace adarare::binary {

using BlockId = EdgeGraph::Node;

class LineTable {
 public:
  struct Block {
    EdgeId id = 0;  // 0 if AFL++ does not count it
    // Its comparisons, as numbered in comparison_sites.h.
    uint32_t first_site = 0;
    uint32_t end_site = 0;
    bool dominates_next = false;    // it has run if one of its successors has
    bool follows_previous = false;  // it runs if one of its predecessors does
  };

  // A line that has code in a block.
  struct Spot {
    uint32_t file = 0;
    uint32_t line = 0;
    BlockId block = 0;

    auto operator<=>(const Spot&) const = default;  // NOLINT(modernize-use-nullptr): it is not one.
  };

  // `section` is the ELF section's contents, and `program` is only for messages. Throws Error if it
  // is damaged or newer.
  LineTable(std::string_view section, const std::filesystem::path& program);

  // As the compiler saw them, so mostly absolute. Some have no code.
  const std::vector<std::string>& files() const { return files_; }
  const std::vector<Block>& blocks() const { return blocks_; }
  size_t site_count() const { return blocks_.empty() ? 0 : blocks_.back().end_site; }
  // Branches within a function; and from a block to the first of each function that it may call.
  const EdgeGraph& branches() const { return branches_; }
  const EdgeGraph& calls() const { return calls_; }

  // From line `first` to line `last` of a file, in order.
  std::span<const Spot> spots(uint32_t file, uint32_t first, uint32_t last) const;

  bool has_code_without_lines() const;
  bool loads_libraries() const;

  // Marks the block with this id, and those without one that must have run with it, and appends the
  // newly marked to `marked`. `has_run` is by block.
  void mark_run(EdgeId id, std::vector<bool>& has_run, std::vector<BlockId>& marked) const;

 private:
  uint32_t flags_ = 0;
  std::vector<std::string> files_;
  std::vector<Block> blocks_;
  std::vector<std::optional<BlockId>> by_id_;
  std::vector<Spot> spots_;  // sorted
  EdgeGraph branches_;
  EdgeGraph calls_;
};

// Nothing for a file that is not ELF or has no table. Throws Error for a file that cannot be read,
// and for a damaged or newer table.
std::optional<LineTable> read_line_table(const std::filesystem::path& program);

}  // namespace adarare::binary
