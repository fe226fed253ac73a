#include "tools/ensemble/dispatch/coverage_tracker.h"

#include <cmath>

#include "libadarare/binary/map_format.h"
#include "tests/harness/catch.h"

namespace adarare::dispatch {
namespace {

struct Block {
  std::vector<uint32_t> predecessors;
  char depth = 0;
  char memory_calls = 0;
};

// A program map whose edge N is blocks[N - 1], each in a function of its own.
binary::ProgramMap map_of(const std::vector<Block>& blocks) {
  const auto count = static_cast<char>(blocks.size());
  std::string body = {1, 1, 'f', 0, static_cast<char>(count + 1), 0, count};
  for (const Block& block : blocks) body += {0, block.depth, 0};
  body += count;
  for (char index = 0; index < count; ++index) {
    body += {binary::kEdgeChangesFunction | binary::kEdgeHandlesMemory, index,
             blocks[index].memory_calls, 0};
  }
  body += '\0';
  uint32_t last = 0;
  for (const Block& block : blocks) {
    body += static_cast<char>(2 * block.predecessors.size());
    for (const uint32_t edge : block.predecessors) {
      body += static_cast<char>(2 * binary::to_step(last, edge - 1));
      last = edge - 1;
    }
  }
  std::string section(binary::kMapMagic);
  for (const uint32_t word : {1U, binary::map_checksum(body), static_cast<uint32_t>(body.size())}) {
    section.append(reinterpret_cast<const char*>(&word), sizeof word);
  }
  return {section + body, "target"};
}

// 1 branches to 2 and 3, which join at 4. That branches to 5 and 6, and 7 is an entry of its own.
binary::ProgramMap diamond() {
  return map_of({{}, {{1}}, {{1}}, {{2, 3}, 1, 1}, {{4}, 9, 4}, {{4}}, {}});
}

std::vector<uint8_t> covering(std::initializer_list<int> edges) {
  std::vector<uint8_t> trace(16);
  trace[0] = 1;
  for (const int edge : edges) ++trace[edge];
  return trace;
}

Earnings play(CoverageTracker& tracker, uint64_t round, std::initializer_list<int> edges) {
  Gain gain;
  tracker.add(covering(edges), gain);
  return tracker.settle(gain, round);
}

TEST_CASE("a new edge earns the rounds since its earliest predecessor was covered") {
  CoverageTracker tracker(diamond(), RewardRule::kCoverageInterval);
  tracker.add_known(covering({1}), 0);
  CHECK(play(tracker, 3, {1, 2}).raw_reward == 3);
  CHECK(play(tracker, 7, {1, 3}).raw_reward == 7);
  CHECK(play(tracker, 8, {1, 3}).raw_reward == 0);
  // 4 has waited since round 3, and 5 follows an edge of the same turn.
  CHECK(play(tracker, 10, {1, 3, 4, 5}).raw_reward == 7 + 1);
  // 7 has no predecessor, and the map does not know 12.
  CHECK(play(tracker, 20, {7, 12}).raw_reward == 1 + 1);
  CHECK(tracker.edges() == 7);
}

TEST_CASE("known inputs date an edge by its earliest round, in any order") {
  CoverageTracker tracker(diamond(), RewardRule::kCoverageInterval);
  for (const uint64_t round : {5, 2, 9}) tracker.add_known(covering({4}), round);
  CHECK(play(tracker, 10, {4, 6}).raw_reward == 8);
}

TEST_CASE("of two turns evaluated side by side, only the first to show an edge earns it") {
  CoverageTracker tracker(diamond(), RewardRule::kCoverageInterval);
  tracker.add_known(covering({1}), 0);
  Gain slow;
  tracker.add(covering({1, 2}), slow);
  CHECK(play(tracker, 4, {1, 2, 4}).raw_reward == 1);
  CHECK(tracker.settled_edges() == 2);
  CHECK(tracker.settle(slow, 5).raw_reward == 5);
  CHECK(tracker.settled_edges() == 3);
}

TEST_CASE("without a map each new edge earns 1") {
  for (const RewardRule rule : {RewardRule::kCoverageInterval, RewardRule::kFrontierBranch}) {
    CoverageTracker tracker(std::nullopt, rule);
    CHECK(play(tracker, 9, {1, 2, 3}).raw_reward == 3);
  }
}

TEST_CASE("frontier_branch counts the branches taken off the frontier and put on it") {
  CoverageTracker tracker(diamond(), RewardRule::kFrontierBranch);
  tracker.add_known(covering({1}), 0);
  CHECK(play(tracker, 50, {1, 2, 4}).raw_reward == 1 + 2);
  CHECK(play(tracker, 51, {1, 3, 4}).raw_reward == 1);
  CHECK(play(tracker, 52, {1, 3, 4}).raw_reward == 0);
}

TEST_CASE("rarity_density pays the mean rarity of each input that shows something new") {
  CoverageTracker tracker(diamond(), RewardRule::kRarityDensity);
  tracker.add_known(covering({1}), 0);
  CHECK(play(tracker, 1, {1, 2}).raw_reward == Approx((1 / std::log(4) + 1 / std::log(3)) / 2));
  CHECK(play(tracker, 2, {1, 2}).raw_reward == 0);
  CHECK(play(tracker, 3, {2, 2}).raw_reward == Approx(1 / std::log(5)));
}

TEST_CASE("an outcome describes the code that was reached") {
  CoverageTracker tracker(diamond(), RewardRule::kCoverageInterval);
  for (int seed = 0; seed < 5; ++seed) tracker.add_known(covering({1, 2}), 0);
  Gain gain;
  tracker.add(covering({1, 2, 4}), gain);
  tracker.add(covering({1, 2, 4, 5}), gain);
  const scheduling::Outcome outcome = tracker.settle(gain, 1).outcome;
  CHECK(outcome.new_edges == 2);
  CHECK(outcome.memory_calls == 2.5);
  CHECK(outcome.rarity == Approx((1 / std::log(4) + 1 / std::log(3)) / 2));
  CHECK(outcome.deep_edges == 1);  // The mean depth is 2.5.
  CHECK(outcome.rare_edges == 2);  // The mean is 4.25 hits.
}

}  // namespace
}  // namespace adarare::dispatch
