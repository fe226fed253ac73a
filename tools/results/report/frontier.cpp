// Many branches lead to the same uncovered code, an error handler say, and a plain ranking would
// list them all. So this is a greedy cover: each blocker is credited only with what is left.

#include "tools/results/report/frontier.h"

#include <algorithm>
#include <map>
#include <queue>
#include <set>

namespace adarare::report {
namespace {

using binary::Edge;
using Node = binary::EdgeGraph::Node;

// Walking from every gate to the end takes quadratic time in a large program. So gates first share
// this many steps, and only the most promising are then walked in full.
constexpr size_t kScreeningSteps = 20'000'000;
constexpr size_t kFinalists = 400;
constexpr size_t kLongestLookAhead = 500;

// The uncovered edges at one place that come straight after a covered one, in all of its copies.
struct Gate {
  Blocker blocker;
  std::vector<Node> nodes;
};

class Frontier {
 public:
  Frontier(const binary::ProgramMap& map, const std::vector<bool>& covered)
      : map_(map),
        graph_(map.graph()),
        covered_before_(graph_.size()),
        is_known_(map.map_size()),
        is_credited_(map.map_size()),
        node_stamps_(graph_.size()),
        edge_stamps_(map.map_size()) {
    std::vector<Node> open;
    for (Node node = 0; node < map.edges().size(); ++node) {
      const Edge& edge = map.edges()[node];
      if (!covered[edge.id]) continue;
      is_known_[edge.original] = true;
      entered_.insert(home_of(edge));
      open.push_back(node);
    }
    mark_what_follows(std::move(open));
  }

  std::vector<Gate> gates() {
    // A branch goes by its edge, and a call by its function.
    std::map<std::pair<bool, uint32_t>, Gate> gates;
    for (Node node = 0; node < map_.edges().size(); ++node) {
      const Edge& edge = map_.edges()[node];
      if (covered_before_[node] == nullptr || is_known_[edge.original]) continue;
      const bool is_call = !entered_.contains(home_of(edge));
      Gate& gate = gates[{is_call, is_call ? home_of(edge) : edge.original}];
      if (gate.nodes.empty()) gate.blocker = {covered_before_[node], &edge, is_call};
      gate.nodes.push_back(node);
    }
    // Inlining copies a branch before edges get their ids, so only the line tells such copies.
    std::vector<Gate> list;
    std::map<std::pair<std::string_view, uint32_t>, std::pair<size_t, std::set<uint32_t>>> lines;
    for (auto& [place, gate] : gates) {
      const Edge& missed = *gate.blocker.missed;
      auto& [index, homes] = lines[{missed.file, missed.line}];
      const bool is_first = homes.empty() || missed.line == 0;
      homes.insert(home_of(missed));
      if (is_first) {
        index = list.size();
        list.push_back(std::move(gate));
      } else {
        list[index].nodes.insert(list[index].nodes.end(), gate.nodes.begin(), gate.nodes.end());
        list[index].blocker.copies = homes.size();
      }
    }
    return list;
  }

  // The uncredited originals that can be reached without passing through code that ran.
  std::vector<binary::EdgeId> behind(const Gate& gate, size_t most_steps) {
    ++stamp_;
    std::vector<binary::EdgeId> found;
    std::vector<std::pair<Node, const Edge*>> open;  // Each with the last edge on the way to it.
    for (const Node node : gate.nodes) open.emplace_back(node, nullptr);
    for (size_t steps = 0; !open.empty() && steps < most_steps;) {
      auto [node, last] = open.back();
      open.pop_back();
      if (!graph_.is_junction(node)) {
        last = &map_.edges()[node];
        const bool is_first = std::exchange(edge_stamps_[last->original], stamp_) != stamp_;
        if (is_first && !is_credited_[last->original]) found.push_back(last->original);
      }
      for (const Node next : graph_.after(node)) {
        ++steps;
        if (node_stamps_[next] == stamp_ || !never_ran(next, last->function)) continue;
        node_stamps_[next] = stamp_;
        open.emplace_back(next, last);
      }
    }
    return found;
  }

  Blocker credit(const Gate& gate, const std::vector<binary::EdgeId>& edges) {
    Blocker blocker = gate.blocker;
    blocker.edges = edges.size();
    std::map<uint32_t, size_t> counts;
    for (const binary::EdgeId original : edges) {
      is_credited_[original] = true;
      const uint32_t function = map_.find(original)->function;
      if (counts[function]++ == 0) blocker.functions.push_back(function);
    }
    std::stable_sort(blocker.functions.begin(), blocker.functions.end(),
                     [&](uint32_t left, uint32_t right) { return counts[left] > counts[right]; });
    return blocker;
  }

 private:
  uint32_t home_of(const Edge& edge) const { return map_.find(edge.original)->function; }

  void mark_what_follows(std::vector<Node> open) {
    while (!open.empty()) {
      const Node node = open.back();
      open.pop_back();
      const Edge* source = graph_.is_junction(node) ? covered_before_[node] : &map_.edges()[node];
      for (const Node next : graph_.after(node)) {
        if (covered_before_[next] != nullptr) continue;
        covered_before_[next] = source;
        if (graph_.is_junction(next)) open.push_back(next);
      }
    }
  }

  // `function` is the one that the node is being entered from.
  bool never_ran(Node node, uint32_t function) {
    if (!graph_.is_junction(node)) return !is_known_[map_.edges()[node].original];
    if (covered_before_[node] == nullptr) return true;
    const auto [verdict, is_new] = junction_verdicts_.try_emplace({node, function});
    if (is_new) verdict->second = leads_only_to_uncovered(node, function);
    return verdict->second;
  }

  // A junction after a covered edge may still not have run, since the branch to it has no id. Had
  // it run, one of its function's next edges would have too. With none of those, it is the entry of
  // a callee, or the way out.
  bool leads_only_to_uncovered(Node junction, uint32_t function) const {
    bool leads_on = false;
    std::set<Node> seen;
    std::vector<Node> open = {junction};
    while (!open.empty()) {
      const Node node = open.back();
      open.pop_back();
      for (const Node next : graph_.after(node)) {
        if (seen.size() > kLongestLookAhead) return false;
        if (!seen.insert(next).second) continue;
        if (graph_.is_junction(next)) {
          open.push_back(next);
        } else if (const Edge& edge = map_.edges()[next]; edge.function == function) {
          if (is_known_[edge.original]) return false;
          leads_on = true;
        }
      }
    }
    return leads_on;
  }

  const binary::ProgramMap& map_;
  const binary::EdgeGraph& graph_;
  std::vector<const Edge*> covered_before_;  // By node: one that leads to it through junctions.
  std::set<uint32_t> entered_;
  std::map<std::pair<Node, uint32_t>, bool> junction_verdicts_;
  // By the id of an original.
  std::vector<bool> is_known_;
  std::vector<bool> is_credited_;
  // What the current walk has seen.
  std::vector<uint32_t> node_stamps_;
  std::vector<uint32_t> edge_stamps_;
  uint32_t stamp_ = 0;
};

}  // namespace

std::vector<Blocker> find_blockers(const binary::ProgramMap& map, const std::vector<bool>& covered,
                                   size_t most) {
  Frontier frontier(map, covered);
  const std::vector<Gate> gates = frontier.gates();
  using Ranking = std::priority_queue<std::pair<size_t, const Gate*>>;
  Ranking screened;
  for (const Gate& gate : gates) {
    screened.emplace(frontier.behind(gate, kScreeningSteps / gates.size() + 1).size(), &gate);
  }
  Ranking finalists;
  for (; !screened.empty() && finalists.size() < kFinalists; screened.pop()) {
    finalists.emplace(SIZE_MAX, screened.top().second);
  }

  // A gate's count can only fall, so one that keeps its lead when counted again is the best.
  std::vector<Blocker> blockers;
  while (!finalists.empty() && blockers.size() < most) {
    const Gate& gate = *finalists.top().second;
    finalists.pop();
    const std::vector<binary::EdgeId> edges = frontier.behind(gate, SIZE_MAX);
    if (!finalists.empty() && edges.size() < finalists.top().first) {
      finalists.emplace(edges.size(), &gate);
    } else if (!edges.empty()) {
      blockers.push_back(frontier.credit(gate, edges));
    }
  }
  return blockers;
}

}  // namespace adarare::report
