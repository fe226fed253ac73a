#include "libadarare/binary/line_table.h"

#include <algorithm>

#include "libadarare/binary/elf_section.h"
#include "libadarare/binary/line_format.h"
#include "libadarare/binary/section_cursor.h"
#include "libadarare/support/limits.h"

namespace adarare::binary {

LineTable::LineTable(std::string_view section, const std::filesystem::path& program) {
  SectionCursor cursor(SectionCursor(section, kLineSection, program)
                           .take_largest_body(kLineMagic, kLineFormat, "the line table in {} has"),
                       kLineSection, program);
  flags_ = cursor.take_varint();
  files_.resize(cursor.take_count());
  for (std::string& file : files_) file = cursor.take(cursor.take_varint());
  blocks_.resize(cursor.take_count());

  Spot spot;
  const auto take_links = [&](std::vector<EdgeGraph::Link>& links) {
    for (uint32_t left = cursor.take_varint(); left > 0; --left) {
      links.push_back({spot.block, after_step(spot.block, cursor.take_varint())});
      cursor.require(links.back().to < blocks_.size());
    }
  };
  std::vector<EdgeGraph::Link> branches;
  std::vector<EdgeGraph::Link> calls;
  EdgeId id = 0;
  uint32_t sites = 0;
  for (Block& block : blocks_) {
    const uint32_t flags = cursor.take_varint();
    block.dominates_next = (flags & kBlockDominatesNext) != 0;
    block.follows_previous = (flags & kBlockFollowsPrevious) != 0;
    if ((flags & kBlockHasId) != 0) {
      block.id = id = after_step(id, cursor.take_varint());
      cursor.require(id < kLargestMap);
      if (by_id_.size() <= id) by_id_.resize(size_t{id} + 1);
      by_id_[id] = spot.block;
    }
    block.first_site = sites;
    if ((flags & kBlockCompares) != 0) sites += cursor.take_below(kLargestMap - sites);
    block.end_site = sites;
    if ((flags & kBlockCalls) != 0) take_links(calls);
    take_links(branches);
    for (uint32_t left = cursor.take_varint(); left > 0; --left) {
      const uint32_t step = cursor.take_varint();
      spot.line = after_step(spot.line, step / 2);
      if (step % 2 == 1) spot.file = cursor.take_varint();
      cursor.require(spot.file < files_.size());
      spots_.push_back(spot);
    }
    ++spot.block;
  }
  std::sort(spots_.begin(), spots_.end());
  branches_ = EdgeGraph(blocks_.size(), 0, branches);
  calls_ = EdgeGraph(blocks_.size(), 0, calls);
}

std::span<const LineTable::Spot> LineTable::spots(uint32_t file, uint32_t first,
                                                  uint32_t last) const {
  const auto begin = std::lower_bound(spots_.begin(), spots_.end(), Spot{file, first, 0});
  return {begin, std::upper_bound(begin, spots_.end(), Spot{file, last, UINT32_MAX})};
}

bool LineTable::has_code_without_lines() const { return (flags_ & kSomeCodeHasNoLines) != 0; }
bool LineTable::loads_libraries() const { return (flags_ & kProgramLoadsLibraries) != 0; }

void LineTable::mark_run(EdgeId id, std::vector<bool>& has_run,
                         std::vector<BlockId>& marked) const {
  const auto mark = [&](BlockId block) {
    if (!has_run[block]) marked.push_back(block);
    has_run[block] = true;
  };
  size_t next = marked.size();
  if (const auto counted = id < by_id_.size() ? by_id_[id] : std::nullopt) mark(*counted);
  while (next < marked.size()) {
    const BlockId block = marked[next++];
    for (const BlockId before : branches_.before(block)) {
      if (blocks_[before].dominates_next) mark(before);
    }
    for (const BlockId after : branches_.after(block)) {
      if (blocks_[after].follows_previous) mark(after);
    }
  }
}

std::optional<LineTable> read_line_table(const std::filesystem::path& program) {
  const std::optional<std::string> section = read_elf_section(program, kLineSection);
  if (!section) return std::nullopt;
  return LineTable(*section, program);
}

}  // namespace adarare::binary
