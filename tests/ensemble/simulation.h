// Engines and a target that exist only in simulated time, for driving the real dispatch loop.
#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "libadarare/support/text.h"
#include "tools/ensemble/dispatch/loop.h"

namespace adarare::simulation {

// What an instance does with one turn. An input is words: each number is an edge that it covers,
// and "crash" and "hang" are what they say.
struct Deeds {
  std::vector<std::string> finds;
  std::vector<std::string> crashes;
  bool dies = false;
};

struct Visit {
  std::string engine;
  std::string instance;
  int core = 0;
  const std::vector<std::filesystem::path>& imports;
};

struct World {
  int64_t now_ms = 0;
  int64_t start_up_ms = 0;  // of a new instance
  int64_t parking_ms = 0;
  int64_t replay_ms = 0;
  std::function<Deeds(const Visit&)> script = [](const Visit&) { return Deeds(); };
  size_t living = 0;
  size_t most_living = 0;
  std::map<int, int> users_of_core;
  bool has_shared_a_core = false;

  void occupy(int core) { has_shared_a_core |= ++users_of_core[core] > 1; }
  void vacate(int core) { --users_of_core[core]; }
};

class SimulatedInstance : public engines::EngineInstance {
 public:
  SimulatedInstance(World& world, std::string engine, std::filesystem::path folder)
      : world_(world), engine_(std::move(engine)), folder_(std::move(folder)) {
    std::filesystem::create_directories(folder_);
    world_.most_living = std::max(world_.most_living, ++world_.living);
  }
  ~SimulatedInstance() override { --world_.living; }

  void start_turn(int core, const std::vector<std::filesystem::path>& imports) override {
    world_.occupy(core_ = core);
    deeds_ = world_.script({engine_, folder_.filename(), core, imports});
    running_ms_ = world_.now_ms + (std::exchange(is_new_, false) ? world_.start_up_ms : 0);
    parked_ms_.reset();
    state_ = engines::State::kStarting;
  }

  void stop() override { parked_ms_ = world_.now_ms + world_.parking_ms; }

  engines::State poll() override {
    if (!is_active()) return state_;
    if (world_.now_ms >= running_ms_) state_ = engines::State::kRunning;
    if (deeds_.dies) {
      state_ = engines::State::kDead;
    } else if (parked_ms_ && world_.now_ms >= *parked_ms_) {
      state_ = engines::State::kParked;
      usage_.fuzzing += std::chrono::milliseconds(std::max<int64_t>(*parked_ms_ - running_ms_, 0));
    }
    if (!is_active()) world_.vacate(core_);
    return state_;
  }

  std::string problem() const override { return "it was told to die"; }

  engines::Harvest collect() override {
    engines::Harvest harvest{.crashes = write("crash", deeds_.crashes)};
    if (!is_active()) harvest.finds = write("find", deeds_.finds);
    return harvest;
  }

  engines::Usage usage() const override { return usage_; }

 private:
  bool is_active() const {
    return state_ == engines::State::kStarting || state_ == engines::State::kRunning;
  }

  std::vector<std::filesystem::path> write(const char* kind, std::vector<std::string>& inputs) {
    std::vector<std::filesystem::path> files;
    for (const std::string& input : std::exchange(inputs, {})) {
      std::ofstream(files.emplace_back(folder_ / fmt::format("{}-{}", kind, written_++))) << input;
    }
    return files;
  }

  World& world_;
  std::string engine_;
  std::filesystem::path folder_;
  engines::State state_ = engines::State::kParked;
  engines::Usage usage_;
  Deeds deeds_;
  int core_ = 0;
  size_t written_ = 0;
  bool is_new_ = true;
  int64_t running_ms_ = 0;
  std::optional<int64_t> parked_ms_;
};

class Engine : public engines::Engine {
 public:
  Engine(World& world, std::string name) : world_(world), name_(std::move(name)) {}

  const std::string& name() const override { return name_; }
  std::unique_ptr<engines::EngineInstance> create(
      const std::filesystem::path& folder) const override {
    return std::make_unique<SimulatedInstance>(world_, name_, folder);
  }

 private:
  World& world_;
  std::string name_;
};

class Replayer : public exec::Replayer {
 public:
  static constexpr size_t kMapSize = 1 << 16;

  Replayer(World& world, int core) : world_(world), core_(core) {}

  void start(std::string_view input, int64_t now_ms) override {
    world_.occupy(core_);
    done_ms_ = now_ms + world_.replay_ms;
    verdict_ = exec::Verdict::kExited;
    map_.assign(kMapSize, 0);
    for (const std::string_view word : split(input, ' ')) {
      if (word == "crash") verdict_ = exec::Verdict::kCrashed;
      if (word == "hang") verdict_ = exec::Verdict::kHung;
      if (const auto edge = parse_number<uint16_t>(word)) ++map_[*edge];
    }
  }

  std::optional<exec::Verdict> poll(int64_t now_ms) override {
    if (now_ms < done_ms_) return std::nullopt;
    world_.vacate(core_);
    return verdict_;
  }

  exec::Wake wake() const override { return {done_ms_}; }
  exec::Trace trace() const override { return map_; }

 private:
  World& world_;
  int core_;
  int64_t done_ms_ = 0;
  exec::Verdict verdict_ = exec::Verdict::kExited;
  std::vector<uint8_t> map_;
};

// A plan for the world, with one seed that covers edge 1.
class Campaign {
 public:
  Campaign(const std::filesystem::path& folder, const std::vector<std::string>& engines,
           int workers) {
    plan.out = folder / "out";
    std::filesystem::create_directories(plan.out);
    std::ofstream(plan.seeds.emplace_back(folder / "seed")) << "1";
    plan.engine_names = engines;
    for (const std::string& name : engines) {
      plan.engines.push_back(engines_.emplace_back(std::make_unique<Engine>(world, name)).get());
    }
    for (int core = 0; core < workers; ++core) plan.cores.push_back(core);
    plan.instance_limit = dispatch::default_instance_limit(workers, engines.size());
    plan.make_replayer = [this](size_t worker) {
      return std::make_unique<Replayer>(world, plan.cores[worker]);
    };
  }

  dispatch::Loop make_loop() const {
    return {plan, dispatch::CoverageTracker(std::nullopt, dispatch::RewardRule::kCoverageInterval)};
  }

  World world;
  dispatch::Plan plan;

 private:
  std::vector<std::unique_ptr<Engine>> engines_;
};

}  // namespace adarare::simulation
