#pragma once

#include "libadarare/support/hash.h"
#include "tests/ensemble/simulation.h"
#include "tests/harness/catch.h"
#include "tests/harness/scratch_folder.h"
#include "tests/harness/store_tables.h"

namespace adarare::simulation {

constexpr int64_t kTurnMs = 1000;

// A campaign of one-second turns, which can be run again and again.
class Trial : private testing::ScratchFolder, public Campaign {
 public:
  Trial(const std::vector<std::string>& engines, int workers, const char* scheduler = "equal")
      : Campaign(path(), engines, workers) {
    plan.scheduler = {.name = scheduler, .turn_ms = kTurnMs};
    plan.say = [this](const std::string& message) { said += message + '\n'; };
  }

  std::vector<dispatch::TurnRecord> run(int64_t duration_ms) {
    plan.duration_ms = duration_ms;
    dispatch::Loop loop = make_loop();
    manifest.engines = plan.engine_names;
    manifest.seed = plan.scheduler.seed;
    manifest.runs.push_back(loop.begin(0));
    store::write_manifest(plan.out, manifest);
    world.now_ms = 0;
    while (const std::optional<dispatch::Pause> pause = loop.step(world.now_ms))
      world.now_ms = pause->run_ms;
    ending = loop.ending();
    status = loop.status();
    CHECK(world.living == 0);
    return store::read_turns(plan.out);
  }

  bool holds(dispatch::Kind kind, std::string_view contents) const {
    return exists(store::input_path(plan.out, kind, hash_bytes(contents)));
  }

  store::Manifest manifest;
  std::string said;
  std::optional<dispatch::Ending> ending;
  dispatch::Status status;
};

}  // namespace adarare::simulation
