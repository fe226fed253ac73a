#include "llvm-passes/points-to/solver.h"

namespace adarare::points_to {

Solver::Solver(Program& program, Budget budget, OutsideCallModel model)
    : program_(program), budget_(budget), model_(std::move(model)) {}

Solver::Solver(Program& program, Budget budget, Versions versions)
    : program_(program), budget_(budget), versions_(std::move(versions)) {}

bool Solver::solve() {
  add_versions();
  if (budget_.exhausted()) return false;
  add_new_constraints();
  return graph_.solve([this](uint32_t tag, SetId added) {
    on_new_targets(tag, added);
    add_new_constraints();
  });
}

std::vector<ObjectId> Solver::objects(llvm::ArrayRef<Node> nodes) {
  SetId all = kEmptySet;
  std::vector<ObjectId> objects;
  for (const Node node : nodes) {
    const auto [known, is_new] = objects_.try_emplace(members(node));
    if (is_new) {
      for_each_location(node, [&](Location location) { objects.push_back(location.object); });
      std::sort(objects.begin(), objects.end());
      known->second = sets_.make(objects);
      objects.clear();
    }
    all = sets_.unite(all, known->second);
  }
  objects.reserve(sets_.size(all));
  sets_.for_each(all, [&](ObjectId object) { objects.push_back(object); });
  return objects;
}

Node Solver::vertex(Node node) {
  if (node == kNone) return kNone;
  while (vertices_.size() <= node) vertices_.push_back(graph_.add_node());
  return vertices_[node];
}

// The versions are the first nodes of the graph, so that each has its own number there.
void Solver::add_versions() {
  for (uint32_t version = 0; version < versions_.count; ++version) {
    if (budget_.exhausted()) return;
    graph_.add_node();
  }
  for (const auto& [from, to] : std::exchange(versions_.edges, {})) graph_.add_edge(from, to);
  for (const auto& [cell, version] : versions_.unknown) {
    graph_.add_edge(memory_.writer(cell, Memory::kOrdered), version);
  }
}

void Solver::add_new_constraints() {
  for (size_t& i = progress_.objects; i < program_.objects.size(); ++i) {
    graph_.add_members(vertex(program_.objects[i].address), locations_.start_of(i));
  }
  for (size_t& i = progress_.assignments; i < program_.assignments.size(); ++i) {
    const auto& [to, from] = program_.assignments[i];
    if (from.offsets.is_zero()) {
      graph_.add_edge(vertex(from.node), vertex(to));
    } else {
      graph_.add_move(vertex(from.node), vertex(to), from.offsets);
    }
  }
  for (size_t& i = progress_.accesses; i < program_.accesses.size(); ++i) {
    const Access& access = program_.accesses[i];
    if (access.value == kNone && !has_links(i)) continue;
    graph_.watch(vertex(access.address.node), i * kWatchKinds + kAccess);
  }
  for (size_t& i = progress_.copies; i < program_.copies.size() && is_first_stage(); ++i) {
    graph_.watch(vertex(program_.copies[i].from.node), i * kWatchKinds + kCopy);
  }
  for (size_t& i = progress_.calls; i < program_.calls.size(); ++i) {
    const Call& call = program_.calls[i];
    callees_.emplace_back();
    if (call.direct != kNone) bind(i, call.direct);
    if (call.callee != kNone) graph_.watch(vertex(call.callee), i * kWatchKinds + kCall);
  }
}

void Solver::on_new_targets(uint32_t tag, SetId added) {
  const uint32_t index = tag / kWatchKinds;
  const auto for_each_target = [&](SetId targets, const auto& visit) {
    budget_.spend(sets_.size(targets));
    sets_.for_each(targets, [&](LocationId id) { visit(locations_[id]); });
  };
  const SetId anywhere = locations_.select(added, Locations::kAnywhere);
  const SetId placed = locations_.select(added, Locations::kPlaced);

  if (tag % kWatchKinds == kCall) {
    for_each_target(locations_.select(added, Locations::kFunctions), [&](Location target) {
      call_indirectly(index, program_.objects[target.object].procedure);
    });
    const SetId outside = locations_.start_of(kOutsideMemory);
    if (sets_.subtract(outside, anywhere) == kEmptySet) call_indirectly(index, kOutsideCode);
  } else if (tag % kWatchKinds == kCopy) {
    for (const SetId sources : {anywhere, placed}) {
      if (splitter_.is_saturated(index)) return;
      for_each_target(sources, [&](Location source) { splitter_.add_source(index, source); });
    }
  } else if (Access access = program_.accesses[index]; has_links(index)) {
    for_each_target(
        added, [&](Location target) { access_ordered(access, versions_.links[index], target); });
  } else {
    access_unordered(access, vertex(access.value), placed);
    access.address.offsets = {};  // They make no difference here, and would prevent sharing.
    access_unordered(access, vertex(access.value), anywhere);
  }
}

// Many accesses have nearly the same targets. Each part of a shared set gets one node, which
// stands for its cells, so that the edges number accesses plus cells, not accesses times cells.
void Solver::access_unordered(const Access& access, Node near, SetId targets) {
  const bool is_load = access.kind == Access::Kind::kLoad;
  const auto connect = [&](Node from, Node far) {
    is_load ? graph_.add_edge(far, from) : graph_.add_edge(from, far);
  };

  constexpr uint32_t kFewestSharedTargets = 8;
  if (sets_.size(targets) >= kFewestSharedTargets) {
    budget_.spend(2);
    const auto [entry, is_new] = shared_[is_load].try_emplace({targets, access.address.offsets});
    if (is_new) entry->second = graph_.add_node();
    connect(std::exchange(near, entry->second), entry->second);
    if (!is_new) return;
    budget_.allocate(2 * sizeof(*entry));
    if (const auto halves = sets_.split(targets)) {
      access_unordered(access, near, halves->first);
      access_unordered(access, near, halves->second);
      return;
    }
  }
  budget_.spend(sets_.size(targets));
  sets_.for_each(targets, [&](LocationId id) {
    const std::optional<Location> cell = cell_of(program_, locations_[id], access);
    if (!cell) return;
    connect(near, is_load ? memory_.reader(*cell, Memory::kUnordered)
                          : memory_.writer(*cell, Memory::kUnordered));
  });
}

void Solver::access_ordered(const Access& access, llvm::ArrayRef<Versions::Link> links,
                            Location target) {
  const std::optional<Location> cell = cell_of(program_, target, access);
  Node version = kNone;
  Memory::Order order = Memory::kUnordered;
  budget_.spend(links.size());
  for (const Versions::Link& link : links) {
    if (cell && cell->object == link.cell.object && cell->offsets == link.cell.offsets) {
      version = link.version;
      order = Memory::kOrdered;
    } else {
      graph_.add_edge(link.overwritten, link.version);
    }
  }
  if (!cell || access.value == kNone) return;

  const Node value = vertex(access.value);
  if (access.kind == Access::Kind::kLoad) {
    graph_.add_edge(version, value);
    graph_.add_edge(memory_.reader(*cell, order), value);
  } else {
    graph_.add_edge(value, version);
    graph_.add_edge(value, memory_.writer(*cell, order));
  }
}

// A function has one location, and so comes here once for each call.
void Solver::call_indirectly(uint32_t call, ProcedureId callee) {
  const Procedure& procedure = program_.procedures[callee];
  if (callee != kOutsideCode && !program_.calls[call].signature.can_call(procedure.signature)) {
    return;
  }
  bind(call, callee);
  if (procedure.blocks.empty() && is_first_stage()) model_(call, callee);
}

void Solver::bind(uint32_t call_index, ProcedureId callee) {
  callees_[call_index].push_back(callee);
  budget_.allocate(2 * sizeof(ProcedureId));
  const Call& call = program_.calls[call_index];
  const Procedure& procedure = program_.procedures[callee];
  const auto pass = [&](Node from, Node to) { graph_.add_edge(vertex(from), vertex(to)); };

  for (size_t i = 0; i < procedure.parameters.size(); ++i) {
    pass(i < call.arguments.size() ? call.arguments[i] : call.other_arguments,
         procedure.parameters[i]);
  }
  for (size_t i = procedure.parameters.size(); i < call.arguments.size(); ++i) {
    pass(call.arguments[i], procedure.variadic_arguments);
  }
  pass(call.other_arguments, procedure.variadic_arguments);
  for (size_t i = 0; i < std::min(call.results.size(), procedure.results.size()); ++i) {
    pass(procedure.results[i], call.results[i]);
  }
}

}  // namespace adarare::points_to
