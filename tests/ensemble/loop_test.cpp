#include "tools/ensemble/dispatch/loop.h"

#include <algorithm>
#include <set>

#include "libadarare/support/hash.h"
#include "tests/ensemble/trial.h"
#include "tests/harness/catch.h"
#include "tools/ensemble/store/edges.h"

namespace adarare::dispatch {
namespace {

using simulation::Deeds;
using simulation::kTurnMs;
using simulation::Trial;
using simulation::Visit;

// Does each of `turns` once, in order, and then nothing.
auto in_order(std::vector<Deeds> turns) {
  return [turns = std::move(turns), next = size_t{0}](const Visit&) mutable {
    return next < turns.size() ? turns[next++] : Deeds();
  };
}

TEST_CASE("each input reaches every other instance once, by its next turn") {
  Trial trial({"a", "b", "c"}, 5, "carol");
  trial.world.replay_ms = 7;
  trial.world.parking_ms = 3;
  Random random(1);
  std::map<std::string, std::set<std::string>> had;
  size_t repeats = 0;
  size_t missed = 0;
  trial.world.script = [&](const Visit& visit) {
    std::set<std::string>& own = had[visit.instance];
    for (const auto& file : visit.imports) repeats += !own.insert(read_file(file, 99)).second;
    for (const auto& file : std::filesystem::directory_iterator(trial.plan.out / "corpus")) {
      missed += !own.contains(read_file(file, 99));
    }
    // So few inputs exist that instances often find the same one side by side.
    Deeds deeds{.finds = {std::to_string(1 + random.below(60)), std::to_string(random.below(60))}};
    own.insert(deeds.finds.begin(), deeds.finds.end());
    return deeds;
  };
  CHECK(trial.run(20 * kTurnMs).size() >= 90);
  CHECK(repeats == 0);
  CHECK(missed == 0);
  CHECK(had.size() >= 5);
  CHECK_FALSE(trial.world.has_shared_a_core);
}

TEST_CASE("a file put in the corpus's folder is imported in the next turn, and earns nothing") {
  Trial trial({"a"}, 1);
  std::vector<std::set<std::string>> imported;
  trial.world.script = [&](const Visit& visit) {
    std::set<std::string>& own = imported.emplace_back();
    for (const auto& file : visit.imports) own.insert(read_file(file, 99));
    if (imported.size() == 2) replace_file(trial.plan.out / "corpus/mine", "7");
    if (imported.size() == 2) replace_file(trial.plan.out / "corpus/.draft", "8");
    if (imported.size() == 3) replace_file(trial.plan.out / "corpus/mine", "7 9");
    return Deeds();
  };
  const std::vector<TurnRecord> turns = trial.run(5 * kTurnMs);
  REQUIRE(turns.size() == 5);
  CHECK(imported[2] == std::set<std::string>{"7"});
  CHECK(imported[3] == std::set<std::string>{"7 9"});
  CHECK(imported[4].empty());
  CHECK(turns.back().edges == turns.front().edges + 2);
  CHECK(store::read_edges(trial.plan.out).size() == turns.back().edges);
  for (const TurnRecord& turn : turns) CHECK(turn.outcome.new_edges + turn.outcome.new_paths == 0);
}

TEST_CASE("imports earn nothing, even when an engine hands them back trimmed") {
  Trial trial({"finder", "echo"}, 1);
  int edge = 1;
  trial.world.script = [&](const Visit& visit) {
    if (visit.engine == "finder") return Deeds{.finds = {fmt::format("{} padding", ++edge)}};
    Deeds deeds;
    for (const auto& file : visit.imports) {
      const std::string input = read_file(file, 99);
      deeds.finds.insert(deeds.finds.end(), {input, input.substr(0, input.find(' '))});
    }
    return deeds;
  };
  const std::vector<TurnRecord> turns = trial.run(8 * kTurnMs);
  REQUIRE(turns.size() == 8);
  for (const TurnRecord& turn : turns) CHECK(turn.raw_reward == (turn.engine == "finder" ? 1 : 0));
}

TEST_CASE("rewards are normalised by the running bounds, across a resume") {
  Trial trial({"a"}, 1);
  trial.world.script = in_order({{{"2 3"}}, {{"4 5 6 7"}}, {{"8 9 10"}}, {}, {{"11"}}});
  trial.run(3 * kTurnMs);
  const std::vector<TurnRecord> turns = trial.run(2 * kTurnMs);
  std::vector<double> rewards(turns.size());
  for (const TurnRecord& turn : turns) rewards.at(turn.turn - 1) = turn.outcome.reward;
  CHECK(rewards == std::vector<double>{0, 1, 0.5, 0, 0.25});
  CHECK(turns[3].start_ms == turns[2].end_ms);
  CHECK(turns[3].dispatch == 4);
  CHECK(turns[3].instance == "a-2");
  CHECK(turns[3].imports == 4);
  CHECK(turns[4].edges == 11);
  CHECK(turns[4].context.signals[scheduling::kCtxUnc] == Approx(1 / std::sqrt(5)));

  const std::vector<store::EdgeRecord> edges = store::read_edges(trial.plan.out);
  const std::vector<uint64_t> first_turns = {0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 5};
  REQUIRE(edges.size() == first_turns.size());
  for (const auto& [edge, turn] : edges) CHECK(turn == first_turns.at(edge - 1));
}

TEST_CASE("a slow evaluation delays its own reward and no other worker") {
  Trial trial({"a"}, 2);
  trial.world.replay_ms = 100;
  Deeds many;
  for (int edge = 2; edge < 32; ++edge) many.finds.push_back(std::to_string(edge));
  trial.world.script = in_order({many});
  const std::vector<TurnRecord> turns = trial.run(6 * kTurnMs);
  const auto first = std::find_if(turns.begin(), turns.end(),
                                  [](const TurnRecord& turn) { return turn.dispatch == 1; });
  REQUIRE(first != turns.end());
  CHECK(first->turn == 4);
  CHECK(first->outcome.new_edges == 30);
  for (const TurnRecord& turn : turns) {
    if (turn.worker == 1) CHECK(turn.end_ms - turn.start_ms <= kTurnMs + 2);
  }
}

TEST_CASE("finds that crash or hang are kept apart, and each crash counts once") {
  Trial trial({"a"}, 1);
  trial.world.script = in_order({{{"2 crash", "3 hang", "", "4"}, {"boom"}}, {{}, {"boom"}}});
  const std::vector<TurnRecord> turns = trial.run(2 * kTurnMs);
  REQUIRE(turns.size() == 2);
  CHECK(turns[0].outcome.crashes == 2);
  CHECK(turns[0].outcome.new_paths == 1);
  CHECK(turns[0].outcome.new_edges == 1);
  CHECK(turns[1].outcome.crashes == 0);
  CHECK(trial.holds(Kind::kCrash, "boom"));
  CHECK(trial.holds(Kind::kCrash, "2 crash"));
  CHECK(trial.holds(Kind::kHang, "3 hang"));
  CHECK(trial.status.corpus == 2);
}

TEST_CASE("a crash is stored while its turn still runs") {
  Trial trial({"a"}, 1);
  trial.plan.scheduler.turn_ms = 120'000;
  trial.world.script = in_order({{{}, {"boom"}}});
  Loop loop = trial.make_loop();
  while (trial.world.now_ms < 6000) trial.world.now_ms = loop.step(trial.world.now_ms)->run_ms;
  CHECK(trial.holds(Kind::kCrash, "boom"));
  CHECK(loop.status().turns == 0);
}

TEST_CASE("an engine that keeps dying is restarted, then retired, and its finds are kept") {
  Trial trial({"frail", "sound"}, 4, "carol");
  std::set<std::string> frail;
  trial.world.script = [&](const Visit& visit) {
    if (visit.engine == "sound") return Deeds();
    CHECK(frail.insert(visit.instance).second);
    return Deeds{.finds = {"9"}, .dies = true};
  };
  trial.run(30 * kTurnMs);
  CHECK(frail.size() >= Pools::kFailuresToRetire);
  CHECK_THAT(trial.said, ContainsSubstring("frail-1 failed: it was told to die\nfrail will be"));
  CHECK_THAT(trial.said, ContainsSubstring("frail is retired after 3 failures"));
  CHECK(trial.status.engines[0].is_retired);
  CHECK(trial.holds(Kind::kCorpus, "9"));
  CHECK(trial.ending == Ending::kTimeUp);
}

TEST_CASE("rare failures retire no engine, and the last retirement ends the run") {
  Trial trial({"a"}, 1);
  size_t turn = 0;
  trial.world.script = [&](const Visit&) { return Deeds{.dies = ++turn % 12 == 0 || turn > 60}; };
  trial.run(100 * kTurnMs);
  CHECK(turn == 62);
  CHECK(trial.ending == Ending::kNoEngines);
}

TEST_CASE("parked instances that die together count as one failure") {
  Trial trial({"a"}, 1);
  Pools pools(trial.plan.out, trial.plan.engines, 10, [](const std::string&) {});
  std::vector<dispatch::Member> members(Pools::kFailuresToRetire);
  for (auto& member : members) member = pools.take(0);
  for (auto& member : members) pools.give_back(std::move(member), false);
  for (size_t i = 0; i < members.size(); ++i) pools.give_back(pools.take(0), true);
  CHECK(pools.instances(0) == 0);
  CHECK_FALSE(pools.is_retired(0));
}

TEST_CASE("instances start on demand, and stay within the limit") {
  Trial roomy({"a", "b"}, 1);
  roomy.run(10 * kTurnMs);
  CHECK(roomy.world.most_living == 2);

  Trial tight({"a", "b", "c", "d"}, 3, "carol");
  tight.plan.instance_limit = 4;
  CHECK(tight.run(20 * kTurnMs).size() >= 57);
  CHECK(tight.world.most_living == 4);
}

TEST_CASE("a turn's length leaves out the start of its instance") {
  Trial trial({"a"}, 1);
  trial.world.start_up_ms = 5 * kTurnMs;
  CHECK(trial.run(kTurnMs).empty());
  CHECK(trial.run(7 * kTurnMs).at(0).fuzzing_ms >= kTurnMs);
}

TEST_CASE("an instance that never gets ready does not keep its worker") {
  Trial trial({"a", "b"}, 1);
  trial.world.start_up_ms = 1'000'000;
  const std::vector<TurnRecord> turns = trial.run(250'000);
  CHECK(turns.at(0).end_ms < 121'000);
  CHECK(turns.at(1).engine == "b");
}

TEST_CASE("a plateau ends the run, but never before a turn has shown it") {
  Trial trial({"a"}, 1);
  trial.plan.idle_ms = kTurnMs / 10;
  trial.world.script = in_order({{{"2"}}, {{"3"}}, {{"3 3"}}, {{"4"}}});
  CHECK(trial.run(100 * kTurnMs).size() == 3);
  CHECK(trial.ending == Ending::kIdle);
}

TEST_CASE("a resume may add and drop engines, and change the scheduler") {
  Trial trial({"old", "new"}, 1, "carol");
  const Plan both = trial.plan;
  trial.plan.engines.pop_back();
  trial.plan.engine_names.pop_back();
  const std::vector<TurnRecord> before = trial.run(2 * kTurnMs);

  trial.plan = both;
  trial.plan.engines[0] = nullptr;
  trial.plan.scheduler.name = "phase";
  const std::vector<TurnRecord> turns = trial.run(2 * kTurnMs);
  REQUIRE(turns.size() == 4);
  CHECK(turns[1].scores == std::vector<scheduling::Score>{before[1].scores[0], {}});
  CHECK(turns[2].engine == "new");
  CHECK(turns[3].engine == "new");
}

TEST_CASE("the store takes up strays, and forgets deleted files") {
  Trial trial({"a"}, 1);
  trial.world.script = in_order({{{"2", "3"}}});
  trial.run(kTurnMs);
  const auto path_of = [&](Kind kind, const char* contents) {
    return store::input_path(trial.plan.out, kind, hash_bytes(contents));
  };
  std::filesystem::remove(path_of(Kind::kCorpus, "2"));
  replace_file(path_of(Kind::kCorpus, "4"), "4");
  replace_file(path_of(Kind::kCrash, "boom"), "boom");
  replace_file(trial.plan.out / "corpus/mine.txt", "5");
  trial.run(kTurnMs);
  trial.run(kTurnMs);
  CHECK(trial.status.corpus == 4);
  CHECK(trial.status.edges == 4);
  CHECK(trial.status.crashes == 1);
  CHECK(trial.status.engines[0].finds == 1);
  CHECK(store::read_inputs(trial.plan.out).size() == 5);
}

TEST_CASE("seeds that all fail are refused with the cure") {
  Trial trial({"a"}, 2);
  replace_file(trial.plan.seeds[0], "crash");
  CHECK_THROWS_WITH(trial.run(kTurnMs), ContainsSubstring("no seed is of use: 1 crashed"));
}

}  // namespace
}  // namespace adarare::dispatch
