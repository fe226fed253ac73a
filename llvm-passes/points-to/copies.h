// Turns each memcpy into loads and stores, one pair for each offset at which its source may hold a
// pointer. The fields of a copied struct or array so stay apart, whatever the length of the copy.

#pragma once

#include <vector>

#include "llvm-passes/points-to/locations.h"

namespace adarare::points_to {

// Appends the accesses to the program.
class CopySplitter {
 public:
  CopySplitter(Program& program, Budget& budget) : program_(program), budget_(budget) {}

  // The source pointer of the copy may point here.
  void add_source(uint32_t copy, Location source);
  // A pointer may be stored here.
  void add_cell(Location cell);

  // True once the copy takes pointers from anywhere to anywhere, and has no more to learn.
  bool is_saturated(uint32_t copy) const { return copy < pieces_.size() && pieces_[copy].all; }

 private:
  struct Source {
    uint32_t copy;
    Offsets start;
  };

  struct Contents {
    std::vector<Offsets> cells;
    std::vector<Source> sources;
  };

  struct Pieces {
    std::vector<Offsets> known;
    bool all = false;
  };

  void add_piece(const Source& source, const Offsets& cell);

  Program& program_;
  Budget& budget_;
  std::vector<Contents> contents_;  // By object.
  std::vector<Pieces> pieces_;      // By copy.
};

}  // namespace adarare::points_to
