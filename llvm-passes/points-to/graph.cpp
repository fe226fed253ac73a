#include "llvm-passes/points-to/graph.h"

#include "llvm-passes/points-to/components.h"

namespace adarare::points_to {
namespace {

// A move that keeps finding new locations is probably on a cycle, and waits for the next search.
constexpr uint32_t kMostDiscoveries = 3;

// The work between two searches for cycles, as a multiple of the work of one.
constexpr uint64_t kSearchInterval = 2;

}  // namespace

Node Graph::add_node() {
  budget_.allocate(sizeof(Vertex) + 2 * sizeof(Node));
  vertices_.emplace_back();
  parents_.push_back(parents_.size());
  return parents_.back();
}

void Graph::add_members(Node node, SetId members) {
  node = find(node);
  const SetId received = sets_.unite(vertices_[node].received, members);
  if (received == vertices_[node].received) return;
  vertices_[node].received = received;
  enqueue(node);
}

void Graph::add_edge(Node from, Node to) {
  if (from == kNone || to == kNone) return;
  budget_.spend(1);
  from = find(from);
  to = find(to);
  Vertex& source = vertices_[from];
  if (from == to || (!source.successors.empty() && source.successors.back() == to)) return;
  budget_.allocate(2 * sizeof(Node));
  source.successors.push_back(to);
  if (!source.queued) add_members(to, source.members);
}

void Graph::add_move(Node from, Node to, const Offsets& by) {
  from = find(from);
  vertices_[from].moves.push_back({to, by});
  if (vertices_[from].members != kEmptySet) enqueue(from);
}

void Graph::watch(Node node, uint32_t tag) {
  node = find(node);
  vertices_[node].watchers.push_back({tag});
  if (vertices_[node].members != kEmptySet) enqueue(node);
}

Node Graph::find(Node node) {
  while (parents_[node] != node) node = parents_[node] = parents_[parents_[node]];
  return node;
}

void Graph::enqueue(Node node) {
  Vertex& vertex = vertices_[node];
  if (vertex.queued) return;
  vertex.queued = true;
  (vertex.rank > current_rank_ ? this_sweep_ : next_sweep_).emplace(vertex.rank, node);
}

bool Graph::solve(Listener listener) {
  while (!budget_.exhausted()) {
    collapse_cycles();
    if (next_sweep_.empty()) return true;
    do {
      sweep(listener);
    } while (!next_sweep_.empty() && budget_.steps() < next_search_ && !budget_.exhausted());
  }
  return false;
}

void Graph::sweep(Listener listener) {
  std::swap(this_sweep_, next_sweep_);
  while (!this_sweep_.empty() && !budget_.exhausted()) {
    const auto [rank, node] = this_sweep_.top();
    this_sweep_.pop();
    current_rank_ = rank;
    visit(node, listener);
  }
  current_rank_ = kNone;
}

void Graph::visit(Node node, Listener listener) {
  Vertex& vertex = vertices_[node];
  vertex.queued = false;
  if (vertex.stride == 0) {
    vertex.members = vertex.received;
  } else {
    const SetId added = sets_.subtract(vertex.received, vertex.accepted);
    const SetId widened = locations_.move(added, Offsets::periodic(0, vertex.stride));
    vertex.members = sets_.unite(vertex.members, widened);
    vertex.accepted = vertex.received;
  }
  const SetId members = vertex.members;
  budget_.spend(2 + vertex.successors.size() + vertex.moves.size() + vertex.watchers.size());
  for (const Node successor : vertex.successors) add_members(successor, members);
  for (Move& move : vertex.moves) apply(move, members);

  // The listener may add vertices and watchers, which moves both in memory.
  for (size_t i = 0; i < vertices_[node].watchers.size() && !budget_.exhausted(); ++i) {
    Watcher& watcher = vertices_[node].watchers[i];
    const SetId added = sets_.subtract(members, std::exchange(watcher.seen, members));
    if (added != kEmptySet) listener(watcher.tag, added);
  }
}

void Graph::apply(Move& move, SetId members) {
  if (move.discoveries == kMostDiscoveries || budget_.exhausted()) return;
  const size_t known = locations_.size();
  const SetId added = sets_.subtract(members, std::exchange(move.seen, members));
  add_members(move.to, locations_.move(added, move.by));
  if (locations_.size() > known && !move.by.is_periodic()) ++move.discoveries;
}

void Graph::collapse_cycles() {
  uint64_t work = 0;
  uint32_t rank = vertices_.size();
  const auto successor = [&](Node node, size_t n) {
    ++work;
    const Vertex& vertex = vertices_[node];
    if (n < vertex.successors.size()) return find(vertex.successors[n]);
    n -= vertex.successors.size();
    return n < vertex.moves.size() ? find(vertex.moves[n].to) : kNone;
  };
  for_each_component(vertices_.size(), successor, [&](llvm::ArrayRef<Node> component) {
    if (component.size() > 1) merge(component);
    tidy(component.front());
    vertices_[component.front()].rank = rank--;
  });

  next_sweep_ = {};
  for (Node node = 0; node < vertices_.size(); ++node) {
    if (vertices_[node].queued) next_sweep_.emplace(vertices_[node].rank, node);
  }
  budget_.spend(work);
  next_search_ = budget_.steps() + kSearchInterval * work;
}

void Graph::merge(llvm::ArrayRef<Node> cycle) {
  Vertex& kept = vertices_[cycle.front()];
  for (const Node node : cycle.drop_front()) {
    const Vertex merged = std::exchange(vertices_[node], {});
    parents_[node] = cycle.front();
    kept.received = sets_.unite(kept.received, merged.received);
    kept.stride = std::gcd(kept.stride, merged.stride);
    kept.successors.append(merged.successors);
    kept.moves.append(merged.moves);
    kept.watchers.append(merged.watchers);
  }
  kept.accepted = kept.members = kEmptySet;
  kept.queued = true;
}

// Drops repeated edges, turns moves from the node to itself into its stride, and lets the moves
// that were waiting go on.
void Graph::tidy(Node node) {
  Vertex& vertex = vertices_[node];
  for (Node& successor : vertex.successors) successor = find(successor);
  llvm::erase_if(vertex.successors, [&](Node successor) { return successor == node; });
  auto& successors = vertex.successors;
  if (!llvm::is_sorted(successors)) std::sort(successors.begin(), successors.end());
  successors.erase(std::unique(successors.begin(), successors.end()), successors.end());

  for (Move& move : vertex.moves) {
    if (std::exchange(move.discoveries, 0) == kMostDiscoveries) vertex.queued = true;
    if (find(move.to) != node) continue;
    vertex.stride = std::gcd(vertex.stride, move.by.divisor());
    vertex.accepted = vertex.members = kEmptySet;
    vertex.queued = true;
  }
  llvm::erase_if(vertex.moves, [&](const Move& move) { return find(move.to) == node; });
}

}  // namespace adarare::points_to
