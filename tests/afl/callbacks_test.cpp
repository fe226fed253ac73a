// The library's side of adarare_hooks.h, driven by a host that the test plays.
#include <cstdlib>
#include <thread>

#include "afl-patches/adarare_hooks.h"
#include "libadarare/afl/attribution.h"
#include "libadarare/afl/turn_board.h"
#include "libadarare/audit/files.h"
#include "libadarare/audit/log_reader.h"
#include "tests/harness/allocations.h"
#include "tests/harness/catch.h"
#include "tests/harness/scratch_folder.h"

extern "C" {
void* afl_custom_init(void* afl, unsigned int seed);
void afl_custom_deinit(void* data);
uint8_t afl_custom_queue_new_entry(void* data, const char* file, const char* parent);
uint8_t afl_custom_queue_get(void* data, const char* file);
uint32_t afl_custom_fuzz_count(void* data, const uint8_t* seed, size_t size);
size_t afl_custom_fuzz(void* data, uint8_t* seed, size_t size, uint8_t** out, const uint8_t* donor,
                       size_t donor_size, size_t max_size);
size_t afl_custom_post_process(void* data, uint8_t* input, size_t size, uint8_t** out);
}

namespace adarare::afl {
namespace {

using exec::Bytes;
using testing::allocations;
using testing::memory_is_exhausted;

struct PlayedHost {
  using Variables = std::vector<std::pair<const char*, std::string>>;

  explicit PlayedHost(Variables settings = {}) {
    settings.emplace_back("__AFL_OUT_DIR", folder.path());
    for (const auto& [name, value] : settings) setenv(name, value.c_str(), 1);
    data = afl_custom_init(nullptr, 1);
    for (const auto& [name, value] : settings) unsetenv(name);
  }
  PlayedHost(const PlayedHost&) = delete;
  ~PlayedHost() { afl_custom_deinit(data); }

  uint32_t attach(uint32_t version = ADARARE_HOOKS_VERSION) {
    interface = {version, this, [](void*, adarare_totals* totals) { *totals = {9, 8, 7, 0, 0, 0}; },
                 [](void* self) { ++static_cast<PlayedHost*>(self)->reweighs; }};
    return afl_custom_adarare_attach(data, &interface);
  }

  void start_fuzzing() {
    attach();
    afl_custom_queue_new_entry(data, seed_file.c_str(), nullptr);
    afl_custom_queue_get(data, seed_file.c_str());
  }

  void run(uint32_t flags = 0) {
    const adarare_run run = {map.data(), static_cast<uint32_t>(map.size()), flags};
    afl_custom_adarare_run(data, &run);
  }

  double weight(uint32_t flags) const {
    const adarare_seed seed = {seed_file.c_str(), flags};
    return afl_custom_adarare_weight(data, &seed);
  }

  double energy(uint32_t flags) const {
    const adarare_seed seed = {seed_file.c_str(), flags};
    return afl_custom_adarare_energy(data, &seed);
  }

  testing::ScratchFolder folder;
  std::string seed_file = folder.write("queue/id:000000", "seed");
  std::vector<uint8_t> map = {0, 1, 0, 2};
  adarare_host interface {};
  int reweighs = 0;
  void* data;
};

TEST_CASE("the library accepts older and newer hosts and declines when it is off") {
  CHECK(PlayedHost().attach(1) == 1);
  CHECK(PlayedHost().attach(ADARARE_HOOKS_VERSION + 1) == ADARARE_HOOKS_VERSION);
  CHECK(PlayedHost().attach(0) == 0);
  CHECK(PlayedHost(PlayedHost::Variables{{"AFL_ADARARE_MODE", "off"}}).attach() == 0);
}

TEST_CASE("the first arm steers a patched host and leaves havoc to it") {
  PlayedHost host(PlayedHost::Variables{{"ADARARE_PROFILE", "adarare"}});
  host.start_fuzzing();
  CHECK(afl_custom_adarare_status(host.data) == std::string("A1"));
  CHECK(host.reweighs == 1);
  CHECK(host.weight(0) == 2);
  CHECK(host.weight(ADARARE_SEED_FUZZED) == 1);
  CHECK(host.energy(0) == 1.2);
  CHECK(host.energy(ADARARE_SEED_IN_ORDER) == 2.4);
  CHECK(afl_custom_fuzz_count(host.data, host.map.data(), 4) == 0);
  adarare_havoc plan = {10, -1};
  afl_custom_adarare_havoc(host.data, &plan);
  CHECK(plan.steps == 12);
  CHECK(plan.token_share == 0.05);
}

TEST_CASE("our own stage runs once in a turn however often the host asks") {
  PlayedHost host(PlayedHost::Variables{{"ADARARE_PROFILE", "adarare"}});
  for (int turn = 0; turn < 2; ++turn) {
    afl_custom_queue_get(host.data, host.seed_file.c_str());
    const double unfuzzed_factor = turn == 0 ? 2 : 1;
    CHECK(afl_custom_fuzz_count(host.data, host.map.data(), 4) ==
          Approx(256 * 1.2 * unfuzzed_factor + 1).margin(1));
    CHECK(afl_custom_fuzz_count(host.data, host.map.data(), 3) == 0);
  }
}

TEST_CASE("the search catches up with the executions of the host's own stages") {
  PlayedHost host(PlayedHost::Variables{{"AFL_ADARARE_SEARCH", "75"}});
  host.start_fuzzing();
  for (int i = 0; i < 1000; ++i) host.run();
  CHECK(afl_custom_fuzz_count(host.data, host.map.data(), 4) == 3000 + 1);
}

TEST_CASE("afl-fuzz's random stages end with its share of a window, and no others do") {
  PlayedHost host(PlayedHost::Variables{{"AFL_ADARARE_CLOCK", "executions"}});
  host.start_fuzzing();
  alignas(8) std::array<uint32_t, 2> buffer{};  // so that the input never starts a page
  const auto runs = [&](uint32_t content) {
    buffer[1] = content;
    auto* input = reinterpret_cast<uint8_t*>(&buffer[1]);
    if (afl_custom_post_process(host.data, input, sizeof content, &input) == 0) return false;
    host.run();
    return true;
  };
  const auto runs_allowed = [&] {
    uint32_t count = 0;
    while (count < 9000 && runs(count)) ++count;
    return count;
  };
  CHECK(runs_allowed() == 9000);
  afl_custom_fuzz_count(host.data, host.map.data(), 4);
  const uint32_t allowed = runs_allowed();
  CHECK(allowed == Approx(5000).margin(2));  // A1 gives it a tenth of 5 s
  CHECK(runs(allowed - 1));                  // as if to calibrate the last
}

TEST_CASE("in shadow mode every answer is the one that changes nothing") {
  PlayedHost host(PlayedHost::Variables{{"AFL_ADARARE_MODE", "shadow"}});
  host.start_fuzzing();
  adarare_havoc plan = {10, -1};
  afl_custom_adarare_havoc(host.data, &plan);
  CHECK(plan.steps == 10);
  CHECK(plan.token_share == -1);
  CHECK(host.weight(0) == 1);
  CHECK(host.energy(ADARARE_SEED_IN_ORDER) == 1);
  CHECK(host.reweighs == 0);
}

TEST_CASE("a patched host's reports arrive in the log") {
  PlayedHost host(PlayedHost::Variables{{"AFL_BANDIT_WINDOW_MS", "500"}});
  host.start_fuzzing();
  host.run(ADARARE_RUN_REPLAY);
  host.run(ADARARE_RUN_TIMED_OUT);
  host.map = {1, 1, 1, 2};
  host.run();
  afl_custom_queue_new_entry(host.data, host.folder.write("queue/id:000001", "x").c_str(), nullptr);
  for (const uint64_t distance : {100, 90}) {
    const adarare_comparison site = {7, 0, distance};
    afl_custom_adarare_comparisons(host.data, &site, 1);
  }
  std::this_thread::sleep_for(std::chrono::milliseconds(500));
  host.run();

  audit::Row row;
  REQUIRE(audit::LogReader(host.folder.path() / audit::kLogFile).next(row));
  CHECK(row.host == "patched");
  CHECK(row.telemetry.execs == 4);
  CHECK(row.telemetry.timeouts == 1);
  CHECK(row.telemetry.delta_bits == 2);
  CHECK(row.telemetry.cmp_progress == Approx(std::log(11)));
  CHECK(row.telemetry.active_paths == 8);
}

TEST_CASE("a failed run's map enters neither the frontier nor the coverage") {
  PlayedHost host(
      PlayedHost::Variables{{"AFL_ADARARE_CLOCK", "executions"}, {"AFL_BANDIT_WINDOW_MS", "50"}});
  host.start_fuzzing();
  for (int i = 0; i < 500; ++i) {
    uint8_t* input = nullptr;
    afl_custom_queue_get(host.data, host.seed_file.c_str());
    afl_custom_fuzz_count(host.data, host.map.data(), 4);
    const size_t size = afl_custom_fuzz(host.data, host.map.data(), 4, &input, nullptr, 0, 99);
    afl_custom_post_process(host.data, input, size, &input);
    host.run(ADARARE_RUN_CRASHED);
  }
  audit::Row row;
  REQUIRE(audit::LogReader(host.folder.path() / audit::kLogFile).next(row));
  CHECK(row.stages[exec::kCalibration].execs == 2);  // the second is its one more chance
  CHECK(row.telemetry.delta_rarity == 0);
  CHECK(row.edges == 0);
}

TEST_CASE("who made a run follows from the order of the callbacks") {
  using Kind = exec::Origin::Kind;
  Attribution attribution(true);
  mutate::Mutant mutant;
  mutant.reset(std::vector<uint8_t>{1, 2, 3}, 3);
  const auto announce = [&](Bytes bytes) {
    const exec::Origin origin = attribution.announce(bytes).origin;
    return std::pair(origin.maker, origin.kind);
  };
  CHECK(announce(mutant.bytes()) == std::pair(exec::kAfl, Kind::kDryRun));
  attribution.start_entry();
  CHECK(attribution.start_stage(1) == 2);
  REQUIRE_FALSE(attribution.ends_stage());
  attribution.hand_out({mutant.bytes(), {.maker = exec::kSolver}});
  *mutant.at(1) = 99;  // as FrameShift does
  CHECK(announce(mutant.bytes()) == std::pair(exec::kSolver, Kind::kFresh));
  CHECK(*mutant.at(1) == 2);
  CHECK(announce(mutant.bytes()) == std::pair(exec::kSolver, Kind::kRepeat));
  CHECK(attribution.ends_stage());
  CHECK(announce(mutant.bytes()) == std::pair(exec::kAfl, Kind::kFresh));
  alignas(4096) static constexpr std::array<uint8_t, 1> kMapped{};
  CHECK(announce(kMapped) == std::pair(exec::kAfl, Kind::kImport));
}

TEST_CASE("the per-execution path does not allocate on either host") {
  for (const bool patched : {false, true}) {
    PlayedHost host(PlayedHost::Variables{{"AFL_BANDIT_WINDOW_MS", "3600000"}});
    if (patched) host.attach();
    afl_custom_queue_get(host.data, host.seed_file.c_str());
    const auto execute = [&] {
      uint8_t* mutant = nullptr;
      afl_custom_queue_get(host.data, host.seed_file.c_str());
      afl_custom_fuzz_count(host.data, host.map.data(), 4);
      const size_t size = afl_custom_fuzz(host.data, host.map.data(), 4, &mutant, nullptr, 0, 99);
      afl_custom_post_process(host.data, mutant, size, &mutant);
      if (!patched) return;
      adarare_havoc plan = {4, -1};
      afl_custom_adarare_havoc(host.data, &plan);
      host.run();
    };
    for (int calibration = 0; calibration < 2; ++calibration) execute();
    const size_t before = allocations;
    for (int i = 0; i < 5000; ++i) execute();
    const size_t after = allocations;
    CHECK(after == before);
  }
}

TEST_CASE("in an ensemble neither feeding nor any steering allocates") {
  for (const char* steering : {"none", "controller", "darwin"}) {
    const testing::ScratchFolder folder;
    const std::string import = folder.write("import", "found elsewhere").native() + '\0';
    folder.write(kImportList, fmt::format("{0}gone{1}{0}", import, '\0'));
    const MappedBoard board(folder.path());
    board->imports = 3;
    board->give_next_order();
    PlayedHost host({{kEnsembleVariable, folder.path()},
                     {kSteeringVariable, steering},
                     {"AFL_BANDIT_WINDOW_MS", "3600000"}});
    afl_custom_queue_get(host.data, host.seed_file.c_str());
    const uint32_t count = afl_custom_fuzz_count(host.data, host.map.data(), 4);
    CHECK((count == 3 + 1) == (steering == std::string_view("none")));

    std::vector<size_t> sizes(count - 1);
    const size_t before = allocations;
    for (size_t& size : sizes) {
      uint8_t* mutant = nullptr;
      size = afl_custom_fuzz(host.data, host.map.data(), 4, &mutant, nullptr, 0, 99);
      if (size > 0) size = afl_custom_post_process(host.data, mutant, size, &mutant);
    }
    const size_t after = allocations;
    CHECK(after == before);
    CHECK(std::vector(sizes.begin(), sizes.begin() + 3) == std::vector<size_t>{15, 0, 15});
    CHECK(board->executions == sizes.size() - 1);
  }
}

TEST_CASE("no exception reaches the host when memory runs out") {
  PlayedHost host;
  host.start_fuzzing();
  memory_is_exhausted = true;
  const uint8_t accepted = afl_custom_queue_get(host.data, "queue/id:000001,with-a-long-name");
  host.run();
  memory_is_exhausted = false;
  CHECK(accepted == 1);
  CHECK(host.energy(0) == 1.2);
}

}  // namespace
}  // namespace adarare::afl
