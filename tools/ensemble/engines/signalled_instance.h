// A fuzzer that is suspended by signals, reads its imports from a folder, and reports in its log.
#pragma once

#include <map>
#include <optional>

#include "tools/ensemble/engines/import_folder.h"
#include "tools/ensemble/engines/process_instance.h"

namespace adarare::engines {

class SignalledInstance final : public ProcessInstance {
 public:
  SignalledInstance(std::shared_ptr<const Plan> plan, const std::filesystem::path& folder);

  Usage usage() const override { return {earlier_executions_ + executions_, fuzzed_}; }

 private:
  void prepare_first_turn(Files seeds) override;
  void resume(Files imports) override;
  void ask_to_park() override;
  State observe() override;
  bool carries_on() override;
  uint64_t progress() override;

  bool try_to_suspend();
  void hold(pid_t process);
  void prune_failures();
  void read_log();
  void count_time();

  ImportFolders imports_;
  bool is_ready_;             // This run of the program has loaded its seeds.
  bool ended_ready_ = false;  // So had one that ended since the last look.
  bool is_counting_ = false;
  Clock::time_point counted_until_;
  Clock::time_point asked_to_park_;
  Clock::duration fuzzed_{};
  uint64_t executions_ = 0;
  uint64_t earlier_executions_ = 0;  // by runs that have ended
  std::vector<pid_t> held_;          // the processes that we stopped, parents first
  int false_starts_ = 0;
  std::map<std::filesystem::path, std::filesystem::file_time_type> failures_;
};

}  // namespace adarare::engines
