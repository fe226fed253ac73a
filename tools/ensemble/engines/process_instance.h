// What all real instances share: a folder, a process tree, and the two ways to fail.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "libadarare/exec/process_tree.h"
#include "tools/ensemble/engines/collector.h"
#include "tools/ensemble/engines/fuzzer_log.h"
#include "tools/ensemble/engines/instance.h"
#include "tools/ensemble/engines/plan.h"

namespace adarare::engines {

using Files = std::span<const std::filesystem::path>;

class ProcessInstance : public EngineInstance {
 public:
  ProcessInstance(std::shared_ptr<const Plan> plan, const std::filesystem::path& folder);

  void start_turn(int core, const std::vector<std::filesystem::path>& imports) final;
  bool can_take(const std::vector<std::filesystem::path>& imports) const final;
  void stop() final;
  State poll() final;
  std::string problem() const final { return problem_; }
  Harvest collect() final;

 protected:
  // Any of these may throw, which makes the instance dead.
  virtual void prepare_first_turn(Files seeds) = 0;
  virtual void resume(Files imports) = 0;  // There is no tree yet if the last one ended.
  virtual void ask_to_park() = 0;
  // During a turn. Returns starting, running or parked.
  virtual State observe() = 0;
  // The program has ended. Returns whether that is ordinary, so that it is to be started again.
  virtual bool carries_on() { return false; }
  // A number that grows as long as the fuzzer is not wedged.
  virtual uint64_t progress() = 0;

  const Plan& plan() const { return *plan_; }
  const std::filesystem::path& folder() const { return folder_; }
  const Collector& collector() const { return collector_; }
  Limits& limits() { return limits_; }  // for the next start of the program
  FuzzerLog& log() { return log_; }
  exec::ProcessTree& tree() { return *tree_; }
  bool is_stopping() const { return is_stopping_; }
  // Whether the state is starting or running.
  bool is_active() const { return state_ == State::kStarting || state_ == State::kRunning; }

 private:
  template <typename Step>
  void attempt(Step step);
  void advance();
  void do_chores(Clock::time_point now);
  void launch();
  void fail(State state, std::string_view what);

  std::shared_ptr<const Plan> plan_;
  std::filesystem::path folder_;
  std::optional<PlainPath> plain_folder_;
  Limits limits_;
  Collector collector_;
  FuzzerLog log_;
  std::optional<exec::ProcessTree> tree_;  // none until the next turn, if it ended as it parked
  State state_ = State::kParked;
  std::string problem_;
  int core_ = 0;
  bool has_started_ = false;
  bool is_stopping_ = false;
  uint64_t progress_ = 0;
  Clock::duration idle_{};  // since progress_ last grew, not counting time parked
  Clock::time_point last_chores_;
};

}  // namespace adarare::engines
