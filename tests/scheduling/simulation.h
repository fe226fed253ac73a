// A dispatch loop in simulated time. Turns overlap, and each is reported only when it ends.
#pragma once

#include <algorithm>
#include <functional>
#include <map>

#include "tools/ensemble/scheduling/scheduler.h"

namespace adarare::scheduling {

constexpr int64_t kSecond = 1000;
constexpr int64_t kTurn = 120 * kSecond;

class Simulation {
 public:
  // What a turn finds. It is given every field but the outcome.
  using World = std::function<Outcome(const Turn&)>;

  // Each turn overruns by up to `jitter_ms`, so that turns finish out of order.
  Simulation(const Options& options, World world, int64_t jitter_ms = 0)
      : scheduler(options),
        request{.engines = std::vector<EngineState>(options.engines)},
        workers_(options.workers),
        world_(std::move(world)),
        jitter_ms_(jitter_ms) {}

  void run_until(int64_t time_ms) {
    while (true) {
      while (running_.size() < workers_) start_turn();
      if (running_.begin()->first > time_ms) return;
      finish_turn();
    }
  }

  // Each engine's share of the time in the turns that started in [from_ms, to_ms).
  std::vector<double> shares(int64_t from_ms = 0, int64_t to_ms = INT64_MAX) const {
    std::vector<double> shares(request.engines.size());
    double total = 0;
    for (const Turn& turn : started) {
      if (turn.start_ms < from_ms || turn.start_ms >= to_ms) continue;
      shares[turn.engine] += turn.end_ms - turn.start_ms;
      total += turn.end_ms - turn.start_ms;
    }
    for (double& share : shares) share /= total;
    return shares;
  }

  Scheduler scheduler;
  Request request;
  std::vector<Turn> started;
  std::vector<Turn> finished;

 private:
  void start_turn() {
    const Decision decision = scheduler.choose(request, random_);
    const int64_t length_ms = decision.length_ms + random_.below(jitter_ms_);
    const Turn turn{decision.engine, request.now_ms, request.now_ms + length_ms, decision.context};
    ++request.engines[turn.engine].running;
    started.push_back(turn);
    running_.emplace(turn.end_ms, turn);
  }

  void finish_turn() {
    Turn turn = running_.extract(running_.begin()).mapped();
    turn.outcome = world_(turn);
    request.now_ms = turn.end_ms;
    --request.engines[turn.engine].running;
    scheduler.report(turn);
    finished.push_back(turn);
  }

  size_t workers_;
  World world_;
  int64_t jitter_ms_;
  Random random_{1};
  std::multimap<int64_t, Turn> running_;
};

// Each engine has the same outcome in every turn.
inline Simulation::World steady(std::vector<Outcome> outcomes) {
  return [outcomes = std::move(outcomes)](const Turn& turn) { return outcomes[turn.engine]; };
}

// The decision for a request with nothing running.
inline Decision idle_decision(const Scheduler& scheduler, size_t engines, int64_t now_ms) {
  Random random(7);
  return scheduler.choose({now_ms, std::vector<EngineState>(engines)}, random);
}

}  // namespace adarare::scheduling
