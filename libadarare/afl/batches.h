// Batches over the life of a campaign: starting them, falling back to afl-fuzz when they cannot be
// trusted, counting their executions, and telling the user. batch_loop.h runs them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "libadarare/afl/batch_loop.h"
#include "libadarare/audit/batch_tally.h"

namespace adarare::afl {

class Batches {
 public:
  // Both must outlive it.
  Batches(const Invocation& invocation, engine::Engine& engine);
  Batches(const Batches&) = delete;
  Batches& operator=(const Batches&) = delete;
  // Saves the tally.
  ~Batches();

  // After the dry run, if the search makes inputs. The host must outlive it.
  void start(Host& host);

  // How many calls of next() to ask for, in a turn that is planned for so many inputs.
  uint32_t start_turn(uint32_t inputs);
  // As BatchLoop::next(). Nothing if batches are off.
  std::optional<exec::Input> next();

  bool are_on() const { return loop_ != nullptr; }
  // Since afl-fuzz started.
  uint64_t executions() const { return executions_; }

 private:
  void settle(const Execution& theirs);
  void fall_back(std::string_view cause);
  void publish() noexcept;

  const Invocation& invocation_;
  engine::Engine& engine_;
  exec::Time started_ = exec::Clock::now();
  std::unique_ptr<BatchLoop> loop_;
  std::string distrust_;  // why the loop must go, once afl-fuzz is done with its input
  bool host_counts_ = false;
  uint64_t executions_ = 0;
  std::optional<audit::BatchTally> tally_;  // without those executions. Nothing until the start
  exec::Time next_publication_;
  bool is_saved_for_good_ = false;
  engine::WarnOnce warn_unsaved_;
};

}  // namespace adarare::afl
