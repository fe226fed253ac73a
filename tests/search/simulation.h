// An executor and a target in one process, for the engine to work on.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "libadarare/engine/engine.h"
#include "libadarare/stages/solver/solver.h"
#include "tests/harness/scratch_folder.h"
#include "tests/harness/windows.h"

namespace adarare::engine {

using binary::ComparisonKind;
using binary::ComparisonSite;
using exec::EdgeId;
using exec::SiteId;
using exec::Tracer;

inline ComparisonSite with_constant(ComparisonKind kind, uint8_t width, bool is_signed = false) {
  return {.kind = kind, .width = width, .is_signed = is_signed, .right_is_constant = true};
}

inline binary::ComparisonTable table_of(const std::vector<ComparisonSite>& sites,
                                        bool has_gauges = false) {
  return {.segment_size = sizeof(binary::ComparisonLog) + sites.size(),
          .sites = sites,
          .has_gauges = has_gauges};
}

// One execution, which does what the compiler's instrumentation would.
class Run {
 public:
  Run(Bytes input, Tracer* tracer) : input_(input), tracer_(tracer) {}

  // 0 beyond the end.
  uint64_t byte(size_t at) const { return at < input_.size() ? input_[at] : 0; }
  uint64_t little(size_t at, size_t width) const {
    return width == 0 ? 0 : byte(at) | little(at + 1, width - 1) << 8;
  }
  uint64_t big(size_t at, size_t width) const {
    return width == 0 ? 0 : byte(at + width - 1) | big(at, width - 1) << 8;
  }
  std::string text(size_t at, size_t length) const {
    std::string text;
    for (size_t i = 0; i < length; ++i) text += static_cast<char>(byte(at + i));
    return text;
  }

  void record(SiteId site, uint64_t left, uint64_t right = 0) {
    if (take(site)) log().integers.at(log().integer_count++) = {site, 0, left, right};
  }
  bool equal(SiteId site, uint64_t left, uint64_t right) {
    record(site, left, right);
    return left == right;
  }
  bool equal(SiteId site, std::string_view left, std::string_view right) {
    if (take(site)) {
      binary::BytesRecord& entry = log().bytes.at(log().bytes_count++);
      entry = {site, static_cast<uint16_t>(left.size()), static_cast<uint16_t>(right.size())};
      std::ranges::copy(left, entry.left.begin());
      std::ranges::copy(right, entry.right.begin());
    }
    return left == right;
  }

  void gain(SiteId site, uint64_t distance) {
    if (tracer_ != nullptr) log().integers.at(log().integer_count++) = {site, 1, distance, 0};
  }

  void hit(size_t edge) { trace.at(edge) = 1; }

  binary::ComparisonLog& log() {
    return *reinterpret_cast<binary::ComparisonLog*>(tracer_->channel().armed().data() -
                                                     sizeof(binary::ComparisonLog));
  }

  std::array<uint8_t, 256> trace = {1};
  exec::Outcome outcome = exec::Outcome::kOk;

 private:
  bool take(SiteId site) {
    if (tracer_ == nullptr) return false;
    uint8_t& armed = tracer_->channel().armed()[site];
    if (armed == 0 || armed == kWatched) return false;
    --armed;
    return true;
  }

  Bytes input_;
  Tracer* tracer_;
};

using Program = std::function<void(Run&)>;

struct Scenario {
  config::Environment settings;  // beside those of the search without a controller
  std::optional<binary::ComparisonTable> comparisons;
  bool has_batches = false;
};

// Holds inputs back as the batch executor does, and arms each one's comparisons as it is taken.
class WaitingInputs final : public exec::Batch {
 public:
  bool has_room() const override { return true; }
  void add(const exec::Input& input) override {
    Job& job = jobs_.emplace_back(Job{input, {input.bytes.begin(), input.bytes.end()}});
    largest = std::max(largest, jobs_.size());
    if (input.comparisons == nullptr) return;
    job.arms.resize(input.comparisons->sites().size());
    job.arms.resize(input.comparisons->take_arms(job.arms).size());
  }

  bool empty() const { return jobs_.empty(); }
  exec::Input take() {
    taken_ = std::move(jobs_.front());
    jobs_.pop_front();
    for (const uint32_t arm : taken_.arms) taken_.input.comparisons->arm(arm >> 8, arm & 0xff);
    return {taken_.bytes, taken_.input.origin, taken_.input.comparisons};
  }

  size_t largest = 0;  // of all batches

 private:
  struct Job {
    exec::Input input;
    std::vector<uint8_t> bytes;
    std::vector<uint32_t> arms;
  };

  std::deque<Job> jobs_;
  Job taken_;
};

// Keeps each input that hits a new edge, as afl-fuzz would, and has no stages of its own. An
// execution takes 50 microseconds.
class Simulation : public exec::Executor {
 public:
  Simulation(Scenario scenario, Program program, const std::vector<std::string>& seeds,
             uint64_t random_seed = 7)
      : scenario_(std::move(scenario)), program_(std::move(program)), first_seeds_(seeds.size()) {
    scenario_.settings.insert({{"AFL_ADARARE_SEARCH", "auto"},
                               {"AFL_BANDIT", "0"},
                               {"AFL_ADARARE_SEED", std::to_string(random_seed)}});
    for (const std::string& seed : seeds) write(seed);
    resume();
  }

  // Stops the engine, and starts another on the same folder and queue.
  void resume(const config::Environment& changes = {}, uint64_t target = 0) {
    engine.reset();
    tracer_ = nullptr;
    for (const auto& [name, value] : changes) scenario_.settings[name] = value;
    engine = std::make_unique<Engine>(Setup{.folder = folder.path(),
                                            .settings = testing::settings_with(scenario_.settings),
                                            .program = {.comparisons = scenario_.comparisons},
                                            .target = target,
                                            .earlier = audit::recover(folder.path(), target)});
    engine->attach(*this);
    for (const std::string& file : queue_) engine->add_seed(file.c_str());
    engine->start();
  }

  // Returns the input.
  Bytes step() {
    if (engine->search()->turn().is_over()) engine->search()->start_turn({}, true);
    if (scenario_.has_batches && batch.empty()) engine->fill(batch, max_size);
    const exec::Input input = batch.empty() ? engine->next({}, {}, max_size) : batch.take();
    if (input.comparisons != nullptr) tracer_ = input.comparisons;
    if (post_process) post_process(input.bytes);
    Run run(input.bytes, tracer_);
    program_(run);
    origin = input.origin;
    Execution execution = {.input = input, .outcome = run.outcome, .time = kRunTime};
    execution.end = now_ += kRunTime;
    if (run.outcome == exec::Outcome::kOk) execution.trace = run.trace;
    engine->executed(execution);
    const bool is_new = seen_.merge(execution.trace, exec::Counts::kRaw) > 0;
    if (++executions_ > first_seeds_ && is_new) {
      execution.counts = exec::Counts::kBucketed;
      engine->add_find(write({input.bytes.begin(), input.bytes.end()}).c_str(), execution);
    }
    return input.bytes;
  }

  // How many of the next so many inputs each maker made.
  std::array<int, exec::kMakerNames.size()> makers_of(int executions) {
    std::array<int, exec::kMakerNames.size()> counts{};
    for (; executions > 0; --executions) {
      step();
      ++counts.at(origin.maker);
    }
    return counts;
  }

  bool reaches(EdgeId edge, int executions) {
    while (engine->edges().hits(edge) == 0 && executions-- > 0) step();
    return engine->edges().hits(edge) > 0;
  }

  size_t edges() const { return seen_.covered(); }
  size_t seeds() const { return queue_.size(); }

  std::string_view name() const override { return "stock"; }
  exec::Time now() const override { return now_; }
  Totals totals() override { return {.queued = seeds(), .active = seeds()}; }

  size_t max_size = 4096;
  std::function<void(std::span<uint8_t>)> post_process;  // another mutator's
  exec::Origin origin;                                   // of the last input
  WaitingInputs batch;
  testing::ScratchFolder folder;
  std::unique_ptr<Engine> engine;

 private:
  static constexpr std::chrono::microseconds kRunTime{50};

  const std::string& write(const std::string& input) {
    return queue_.emplace_back(folder.write(std::to_string(seeds()), input));
  }

  Scenario scenario_;
  Program program_;
  std::vector<std::string> queue_;
  corpus::Edges seen_;
  Tracer* tracer_ = nullptr;
  exec::Time now_;
  size_t executions_ = 0;
  size_t first_seeds_;
};

}  // namespace adarare::engine
