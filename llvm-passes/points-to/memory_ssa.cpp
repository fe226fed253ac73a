#include "llvm-passes/points-to/memory_ssa.h"

namespace adarare::points_to {
namespace {

// Every cell that a procedure loads is checked against every call that it makes.
constexpr size_t kMostCallsAroundLoad = 2000;

}  // namespace

MemorySsa::MemorySsa(SsaContext& context, const TrackedCell& cell, size_t allowance)
    : context_(context), program_(context.program), cell_(cell), allowance_(allowance) {
  if (cell.is_single) owner_ = program_.objects[cell.location.object].procedure;
}

void MemorySsa::build() {
  Versions& versions = context_.versions;
  for (const uint32_t index : cell_.accesses) {
    const Access& access = program_.accesses[index];
    Versions::Link& link = versions.links[index].emplace_back(Versions::Link{cell_.location});
    context_.budget.allocate(2 * sizeof(link));
    if (access.kind == Access::Kind::kInitialiser) {
      link.version = initial_ = versions.count++;
    } else if (access.kind != Access::Kind::kLoad) {
      auto& definitions = histories_[access.point.procedure].definitions;
      if (definitions.empty()) storers_.push_back(access.point.procedure);
      definitions.push_back({position_of(access.point, kStore, index)});
    }
  }
  for (const uint32_t index : cell_.accesses) {
    const Access& access = program_.accesses[index];
    if (access.kind != Access::Kind::kLoad || context_.budget.exhausted()) continue;
    const ProcedureId procedure = access.point.procedure;
    const bool is_in_reach =
        cell_.is_private || context_.call_graph.calls_in(procedure).size() <= kMostCallsAroundLoad;
    versions.links[index].back().version =
        is_in_reach ? version_before(open(procedure), position_of(access.point, kLoad, index))
                    : unknown_version();
  }
  for (; !unresolved_.empty() && !context_.budget.exhausted(); unresolved_.pop_front()) {
    resolve(*unresolved_.front().first, *unresolved_.front().second);
  }
}

MemorySsa::CellHistory& MemorySsa::open(ProcedureId procedure) {
  CellHistory& history = histories_[procedure];
  if (history.procedure != kNone) return history;
  history.procedure = procedure;
  context_.budget.spend(8);
  if (!may_store(procedure)) return history;

  auto& definitions = history.definitions;
  if (!cell_.is_private) add_calls(history);
  for (const Point& point : program_.procedures[procedure].setjmps) {
    definitions.push_back({position_of(point, kReentry, 0)});
  }
  std::vector<uint32_t> blocks;
  blocks.reserve(definitions.size());
  for (const Definition& definition : definitions) blocks.push_back(definition.position.block);
  for (const uint32_t join : control_flow(procedure).iterated_frontier(blocks, context_.budget)) {
    definitions.push_back({{join, 0, kJoin}});
  }
  std::sort(definitions.begin(), definitions.end(),
            [](const Definition& a, const Definition& b) { return a.position < b.position; });
  context_.budget.spend(4 * definitions.size());
  return history;
}

void MemorySsa::add_calls(CellHistory& history) {
  const size_t stores = history.definitions.size();
  for (const uint32_t call : context_.call_graph.calls_in(history.procedure)) {
    if (llvm::any_of(context_.call_graph.callees(call),
                     [&](ProcedureId callee) { return may_store(callee); })) {
      history.definitions.push_back({position_of(program_.calls[call].point, kCall, call)});
    }
  }
  if (history.definitions.size() == stores) return;
  // An exception may have left a callee after any of its stores.
  for (const Point& point : program_.procedures[history.procedure].landing_pads) {
    history.definitions.push_back({position_of(point, kReentry, 0)});
  }
}

const ControlFlow& MemorySsa::control_flow(ProcedureId procedure) {
  ControlFlow& flow = context_.control_flows[procedure];
  if (flow.blocks.empty()) flow = ControlFlow(program_.procedures[procedure], context_.budget);
  return flow;
}

bool MemorySsa::may_store(ProcedureId procedure) {
  context_.budget.spend(1);
  const auto reaches_storer = [&] {
    return llvm::any_of(storers_, [&](ProcedureId storer) {
      return context_.call_graph.reaches(procedure, storer);
    });
  };
  if (storers_.size() <= 4) return reaches_storer();
  const auto [known, is_new] = may_store_.try_emplace(procedure);
  if (is_new) {
    context_.budget.spend(storers_.size() / 4);
    known->second = reaches_storer();
  }
  return known->second;
}

// The nearest definition that dominates the position.
uint32_t MemorySsa::version_before(CellHistory& history, Position position) {
  auto& definitions = history.definitions;
  const auto last_before = [&](const Position& bound) -> Definition* {
    context_.budget.spend(2);
    const auto next = llvm::partition_point(
        definitions, [&](const Definition& definition) { return definition.position < bound; });
    const bool in_block = next != definitions.begin() && next[-1].position.block == bound.block;
    return in_block ? &next[-1] : nullptr;
  };

  Definition* found = definitions.empty() ? &history.entry : last_before(position);
  llvm::SmallVector<uint32_t> passed;
  for (uint32_t block = position.block; found == nullptr;) {
    found = block == 0 ? &history.entry : history.inherited.lookup(block);
    if (found != nullptr) break;
    passed.push_back(block);
    block = control_flow(history.procedure).blocks[block].dominator;
    found = last_before({block, kNone, kExit});
  }
  for (const uint32_t block : passed) history.inherited[block] = found;
  return version_of(history, *found);
}

uint32_t MemorySsa::version_of(CellHistory& history, Definition& definition) {
  if (definition.version != kNone) return definition.version;
  if (definition.position.kind == kReentry) return unknown_version();
  unresolved_.emplace_back(&history, &definition);
  return definition.version = context_.versions.count++;
}

uint32_t MemorySsa::unknown_version() {
  if (unknown_ == kNone) {
    unknown_ = context_.versions.count++;
    context_.versions.unknown.emplace_back(cell_.location, unknown_);
  }
  return unknown_;
}

void MemorySsa::include(uint32_t from, uint32_t to) {
  auto& edges = context_.versions.edges;
  if (from == kNone || (!edges.empty() && edges.back() == std::pair(from, to))) return;
  context_.budget.allocate(2 * sizeof(edges.back()));
  edges.emplace_back(from, to);
}

void MemorySsa::resolve(CellHistory& history, const Definition& definition) {
  const Kind kind = definition.position.kind;
  if (kind == kStore) return resolve_store(history, definition);
  if (kind == kCall) return resolve_call(history, definition);
  if (kind == kEntry) return resolve_entry(history.procedure, definition.version);

  const ControlFlow& flow = control_flow(history.procedure);
  const auto& predecessors = flow.blocks[definition.position.block].predecessors;
  for (const uint32_t block : kind == kJoin ? predecessors : flow.returns) {
    include(version_before(history, {block, kNone, kExit}), definition.version);
  }
}

void MemorySsa::resolve_store(CellHistory& history, const Definition& definition) {
  const Access& store = program_.accesses[definition.position.index];
  Versions::Link& link = context_.versions.links[definition.position.index].back();
  link.version = definition.version;
  if (!cell_.is_single || store.kind != Access::Kind::kStore) {
    include(version_before(history, definition.position), definition.version);
  } else if (context_.andersen.count_locations(store.address.node) > 1) {
    link.overwritten = version_before(history, definition.position);
  }
}

void MemorySsa::resolve_call(CellHistory& history, const Definition& definition) {
  const llvm::ArrayRef<ProcedureId> callees =
      context_.call_graph.callees(definition.position.index);
  if (!afford(callees.size()) || llvm::is_contained(callees, kOutsideCode)) {
    return include(unknown_version(), definition.version);
  }
  bool may_keep = program_.calls[definition.position.index].instruction == nullptr;
  for (const ProcedureId callee : callees) {
    if (!may_store(callee)) {
      may_keep = true;
    } else if (afford_to_open(callee)) {
      CellHistory& inner = open(callee);
      include(version_of(inner, inner.exit), definition.version);
    } else {
      return include(unknown_version(), definition.version);
    }
  }
  if (may_keep) include(version_before(history, definition.position), definition.version);
}

void MemorySsa::resolve_entry(ProcedureId procedure, uint32_t version) {
  if (procedure == owner_) return;
  const llvm::ArrayRef<uint32_t> calls = context_.call_graph.calls_of(procedure);
  if (!afford(calls.size())) return include(unknown_version(), version);

  // The runtime calls main once, after the constructors, and the other entry points at will.
  const auto& others = program_.entry_points;
  if (owner_ == kNone && procedure == program_.main) {
    const bool may_have_changed =
        may_store(kOutsideCode) || llvm::any_of(others, [&](auto id) { return may_store(id); });
    include(may_have_changed ? unknown_version() : initial_, version);
  } else if (owner_ == kNone && llvm::is_contained(others, procedure)) {
    return include(unknown_version(), version);
  }

  for (const uint32_t index : calls) {
    const Call& call = program_.calls[index];
    const ProcedureId caller = call.point.procedure;
    if (owner_ != kNone && !context_.call_graph.reaches(owner_, caller)) continue;
    if (caller == kOutsideCode || !afford_to_open(caller))
      return include(unknown_version(), version);
    // A callback also sees what its earlier runs left.
    const Kind kind = call.instruction == nullptr ? kStore : kCall;
    include(version_before(open(caller), position_of(call.point, kind, 0)), version);
  }
}

bool MemorySsa::afford_to_open(ProcedureId procedure) {
  const auto history = histories_.find(procedure);
  if (history != histories_.end() && history->second.procedure != kNone) return true;
  return !may_store(procedure) || afford(context_.call_graph.calls_in(procedure).size());
}

bool MemorySsa::afford(size_t calls) {
  if (calls > allowance_) return false;
  allowance_ -= calls;
  return true;
}

}  // namespace adarare::points_to
