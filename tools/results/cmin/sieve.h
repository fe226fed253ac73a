// One thread's copies of the target, which find the inputs that add to what it has seen.
//
// Nearly all inputs add nothing, so a persistent target first runs them in its own loop, in batches
// if it can. Only what seems new or fails there runs again in a new process, and only that run
// counts. So neither a result nor a failure is put down to what an earlier input left behind.
#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libadarare/exec/batch_executor.h"
#include "libadarare/exec/fork_server.h"
#include "libadarare/sanitize/checker.h"
#include "tools/results/cmin/selection.h"
#include "tools/results/cmin/sources.h"

namespace adarare::cmin {

// What the sieves share.
struct Work {
  const std::vector<Input>& inputs;
  exec::Target target;
  std::map<std::string, exec::Target> sanitized;  // By the build's name.
  bool edges_only = false;
  Candidates& candidates;
  const std::atomic<bool>& is_cancelled;
  std::atomic<size_t> vanished = 0;  // A running fuzzer may delete its files.
};

class Sieve {
 public:
  // `folder` is its own.
  Sieve(Work& work, const std::filesystem::path& folder);

  // Runs the inputs of those ranks, which must be above any that it ran before. Throws Error if an
  // input cannot be read, or a build cannot be run.
  void sift(size_t first, size_t end);

 private:
  struct Loaded {
    size_t rank = 0;
    std::string contents;
  };

  std::optional<Loaded> load(size_t rank);
  size_t sift_batch(size_t first, size_t end);
  void sift_one(const Loaded& input);
  void confirm(const Loaded& input, exec::Novelty& novelty, exec::Trace seemed);
  bool judge(const Loaded& input);

  Work& work_;
  exec::ForkServer fresh_;  // A new process for each input.
  std::optional<exec::ForkServer> loop_;
  std::unique_ptr<exec::BatchExecutor> batches_;  // While it lasts, the loop is not started.
  std::vector<uint8_t> seen_in_loop_;
  std::optional<exec::Novelty> loop_novelty_;
  sanitize::KnownFaults faults_;
  std::vector<std::unique_ptr<sanitize::Checker>> checkers_;
  FeatureSet seen_;
};

}  // namespace adarare::cmin
