// Puts one cell in SSA form, across procedures.
//
// It works back from the cell's loads, and makes only the versions that they depend on. A version
// is defined by a store, a call that may store, a join of paths, or a procedure's entry or exit.

#pragma once

#include <deque>
#include <map>
#include <vector>

#include "llvm-passes/points-to/call_graph.h"
#include "llvm-passes/points-to/control_flow.h"

namespace adarare::points_to {

struct TrackedCell {
  Location location;
  std::vector<uint32_t> accesses;
  bool is_private = false;  // A stack slot whose address is never copied.
  bool is_single = false;   // One word at run time, which a store can overwrite.
};

// What the cells of a program share.
struct SsaContext {
  const Program& program;
  Solver& andersen;
  const CallGraph& call_graph;
  Budget& budget;
  Versions& versions;
  std::vector<ControlFlow> control_flows{program.procedures.size()};  // Made on first use.
};

class MemorySsa {
 public:
  // The cell is followed through `allowance` calls, the nearest to its loads first. Beyond them it
  // holds whatever is ever stored in it.
  MemorySsa(SsaContext& context, const TrackedCell& cell, size_t allowance);

  // Adds the cell's versions, and links each of its accesses.
  void build();

 private:
  // In the order in which they take effect at one instruction.
  enum Kind : uint8_t { kJoin, kLoad, kCall, kStore, kReentry, kEntry, kExit };

  struct Position {
    uint32_t block;
    uint32_t order;
    Kind kind;
    uint32_t index = 0;  // Of the access or the call.

    bool operator<(const Position& other) const {
      return std::tie(block, order, kind, index) <
             std::tie(other.block, other.order, other.kind, other.index);
    }
  };

  struct Definition {
    Position position;
    uint32_t version = kNone;  // Until something needs it.
  };

  // The cell's history in one procedure.
  struct CellHistory {
    ProcedureId procedure = kNone;  // Until it is opened.
    std::vector<Definition> definitions;
    Definition entry{{0, 0, kEntry}};
    Definition exit{{0, 0, kExit}};
    llvm::DenseMap<uint32_t, Definition*> inherited;  // By block, from its dominators.
  };

  static Position position_of(const Point& point, Kind kind, uint32_t index) {
    return {point.block, point.order, kind, index};
  }

  CellHistory& open(ProcedureId procedure);
  void add_calls(CellHistory& history);
  const ControlFlow& control_flow(ProcedureId procedure);
  bool may_store(ProcedureId procedure);

  uint32_t version_before(CellHistory& history, Position position);
  uint32_t version_of(CellHistory& history, Definition& definition);
  uint32_t unknown_version();
  void include(uint32_t from, uint32_t to);

  void resolve(CellHistory& history, const Definition& definition);
  void resolve_store(CellHistory& history, const Definition& definition);
  void resolve_call(CellHistory& history, const Definition& definition);
  void resolve_entry(ProcedureId procedure, uint32_t version);
  bool afford_to_open(ProcedureId procedure);
  bool afford(size_t calls);

  SsaContext& context_;
  const Program& program_;
  const TrackedCell& cell_;
  ProcedureId owner_ = kNone;  // If the cell lives only during one call of a procedure.
  size_t allowance_;
  uint32_t initial_ = kNone;
  uint32_t unknown_ = kNone;
  std::map<ProcedureId, CellHistory> histories_;
  std::vector<ProcedureId> storers_;
  llvm::DenseMap<ProcedureId, bool> may_store_;
  std::deque<std::pair<CellHistory*, const Definition*>> unresolved_;
};

}  // namespace adarare::points_to
