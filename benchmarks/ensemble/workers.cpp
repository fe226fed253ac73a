// How busy the real loop, scheduler and store keep many workers whose engines are simulated.
//
// Usage: ensemble_workers_benchmark [WORKERS [HOURS]]
//
// The clock skips the loop's pauses but is charged the real time of each of its steps, so a slow
// loop shows as idle workers.
#include <fmt/core.h>

#include <chrono>

#include "libadarare/support/error.h"
#include "libadarare/support/scratch_folder.h"
#include "tests/ensemble/simulation.h"

namespace adarare {
namespace {

// Up to eight finds a turn, for as long as the campaign lasts. Each covers 200 edges.
simulation::Deeds invent_finds(Random& random) {
  simulation::Deeds deeds;
  deeds.finds.resize(random.below(9));
  for (std::string& find : deeds.finds) {
    for (int edge = 0; edge < 200; ++edge) {
      find += fmt::format("{} ", random.below(1 + random.below(simulation::Replayer::kMapSize)));
    }
  }
  return deeds;
}

void measure(int workers, double hours) {
  const ScratchFolder folder;
  simulation::Campaign campaign(folder.path(), {"a", "b", "c", "d", "e", "f"}, workers);
  simulation::World& world = campaign.world;
  Random random(1);
  world.start_up_ms = 1000;
  world.parking_ms = 5;
  world.replay_ms = 2;
  world.script = [&](const simulation::Visit&) { return invent_finds(random); };
  int64_t fuzzing_ms = 0;
  campaign.plan.on_turn = [&](const dispatch::TurnRecord& turn) { fuzzing_ms += turn.fuzzing_ms; };
  campaign.plan.duration_ms = hours * 3'600'000;

  dispatch::Loop loop = campaign.make_loop();
  double now_ms = 0;
  double working_ms = 0;
  for (std::optional<dispatch::Pause> pause = dispatch::Pause(); pause;) {
    now_ms = std::max<double>(now_ms, pause->run_ms);
    world.now_ms = now_ms;
    const auto start = std::chrono::steady_clock::now();
    pause = loop.step(world.now_ms);
    const std::chrono::duration<double, std::milli> step = std::chrono::steady_clock::now() - start;
    now_ms += step.count();
    working_ms += step.count();
  }

  const dispatch::Status status = loop.status();
  fmt::print("{} workers, {} simulated hours: {} turns of 120 s, {} inputs, at most {} instances\n",
             workers, hours, status.turns, status.corpus, world.most_living);
  fmt::print("workers fuzzing: {:.2f}% of the time\n", 100 * fuzzing_ms / (workers * now_ms));
  fmt::print("the loop working: {:.2f}% of one core\n", 100 * working_ms / now_ms);
}

}  // namespace
}  // namespace adarare

int main(int argc, char** argv) {
  const int workers = argc > 1 ? adarare::parse_number<int>(argv[1]).value_or(0) : 188;
  const double hours = argc > 2 ? adarare::parse_number<double>(argv[2]).value_or(0) : 1;
  try {
    if (workers <= 0 || !(hours > 0)) throw adarare::Error("usage: {} [WORKERS [HOURS]]", argv[0]);
    adarare::measure(workers, hours);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
