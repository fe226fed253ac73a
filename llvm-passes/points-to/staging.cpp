// An access that is left out here stays unordered: if a store, every load sees it, and if a load,
// it sees every store. That is always sound, so each rule below may choose for speed.

#include "llvm-passes/points-to/staging.h"

#include "llvm-passes/points-to/memory_ssa.h"

namespace adarare::points_to {
namespace {

// An access with more targets is unlikely to be narrowed to one, and would be linked to them all.
constexpr size_t kMostOrderedTargets = 16;

// How many calls the cells are followed through, all together. A small program is followed to the
// end, and a larger one less far. A cell that is never overwritten has less to gain from it.
constexpr size_t kCallsForAllCells = 2'000'000;

size_t share_of(const TrackedCell& cell) {
  if (cell.is_private) return 0;
  return cell.is_single ? 8 : 1;
}

// The nodes whose pointers are used for more than loading and storing.
std::vector<bool> find_copied_nodes(const Program& program) {
  std::vector<bool> copied(program.node_count);
  const auto mark = [&](Node node) {
    if (node != kNone) copied[node] = true;
  };
  for (const Assignment& assignment : program.assignments) mark(assignment.from.node);
  for (const Access& access : program.accesses) mark(access.value);
  for (const Call& call : program.calls) llvm::for_each(call.arguments, mark);
  return copied;
}

class CellFinder {
 public:
  CellFinder(const Program& program, Solver& andersen, const CallGraph& call_graph)
      : program_(program),
        andersen_(andersen),
        call_graph_(call_graph),
        copied_(find_copied_nodes(program)) {}

  std::vector<TrackedCell> find() {
    for (uint32_t index = 0; index < program_.accesses.size(); ++index) {
      const Access& access = program_.accesses[index];
      if (andersen_.count_locations(access.address.node) > kMostOrderedTargets) continue;
      andersen_.for_each_location(access.address.node, [&](Location target) {
        const std::optional<Location> cell = cell_of(program_, target, access);
        if (cell && cell->offsets.is_exact()) add(*cell, index);
      });
    }
    std::erase_if(cells_, [&](const TrackedCell& cell) { return !can_gain(cell); });
    return std::move(cells_);
  }

 private:
  bool runs_at_any_time(ProcedureId procedure) const {
    return program_.concurrent && call_graph_.reaches(kOutsideCode, procedure);
  }

  TrackedCell classify(Location location) const {
    const Object& object = program_.objects[location.object];
    if (object.kind != Object::Kind::kStack) {
      return {.location = location, .is_single = object.kind == Object::Kind::kGlobal};
    }
    const bool is_private = !copied_[object.address];
    const bool has_one_frame =
        !call_graph_.is_recursive(object.procedure) && !runs_at_any_time(object.procedure);
    return {
        .location = location, .is_private = is_private, .is_single = is_private || has_one_frame};
  }

  void add(Location location, uint32_t index) {
    const auto [entry, is_new] =
        indices_.try_emplace({location.object, location.offsets}, cells_.size());
    if (is_new) cells_.push_back(classify(location));
    TrackedCell& cell = cells_[entry->second];
    const Access& access = program_.accesses[index];
    if (access.kind != Access::Kind::kInitialiser && !cell.is_private) {
      const ProcedureId procedure = access.point.procedure;
      if (procedure == kOutsideCode || runs_at_any_time(procedure)) return;
    }
    if (access.value != kNone || cell.is_single) cell.accesses.push_back(index);
  }

  bool can_gain(const TrackedCell& cell) const {
    // Nothing overwrites such a cell, so without a main that runs once, it keeps all it ever gets.
    if (!cell.is_single && program_.main == kNone) return false;
    size_t loads = 0;
    size_t stores = 0;
    bool holds_pointers = false;
    for (const uint32_t index : cell.accesses) {
      const Access& access = program_.accesses[index];
      loads += access.kind == Access::Kind::kLoad;
      stores += access.kind == Access::Kind::kStore || access.kind == Access::Kind::kPossibleStore;
      holds_pointers |= access.kind != Access::Kind::kLoad && access.value != kNone &&
                        andersen_.count_locations(access.value) != 0;
    }
    // To read a local variable before its only store is undefined.
    return holds_pointers && loads > 0 && stores > (cell.is_private ? 1 : 0);
  }

  const Program& program_;
  Solver& andersen_;
  const CallGraph& call_graph_;
  std::vector<bool> copied_;
  std::vector<TrackedCell> cells_;
  OffsetsMap<uint32_t> indices_;
};

}  // namespace

std::optional<Versions> make_versions(const Program& program, Solver& andersen, Budget& budget) {
  const CallGraph call_graph(program, andersen, budget);
  if (budget.exhausted()) return std::nullopt;

  Versions versions;
  versions.links.resize(program.accesses.size());
  SsaContext context{program, andersen, call_graph, budget, versions};
  const std::vector<TrackedCell> cells = CellFinder(program, andersen, call_graph).find();
  size_t shares = 1;
  for (const TrackedCell& cell : cells) shares += share_of(cell);
  for (const TrackedCell& cell : cells) {
    MemorySsa(context, cell, kCallsForAllCells * share_of(cell) / shares).build();
    if (budget.exhausted()) return std::nullopt;
  }
  return versions;
}

}  // namespace adarare::points_to
