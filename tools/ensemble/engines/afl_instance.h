// An afl-fuzz, which libadarare.so parks and feeds: see libadarare/afl/ensemble_role.h.
#pragma once

#include <optional>

#include "libadarare/afl/turn_board.h"
#include "tools/ensemble/engines/process_instance.h"

namespace adarare::engines {

class AflInstance final : public ProcessInstance {
 public:
  using ProcessInstance::ProcessInstance;

  Usage usage() const override { return usage_; }

 private:
  void prepare_first_turn(Files seeds) override;
  void resume(Files imports) override;
  void ask_to_park() override { (*board_)->give_next_order(); }
  State observe() override;
  bool carries_on() override;
  uint64_t progress() override { return usage_.executions; }

  std::optional<afl::MappedBoard> board_;
  Usage usage_;
  Clock::duration fuzzed_before_{};  // this turn
};

}  // namespace adarare::engines
