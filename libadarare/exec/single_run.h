// Runs one input in a process of its own, and keeps what that prints. No call waits for it.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>

#include "libadarare/exec/target.h"
#include "libadarare/support/scratch_folder.h"

namespace adarare::exec {

class SingleRun {
 public:
  // The target gets a copy of `input` under the same name, since it may change or delete its file.
  // Throws std::filesystem::filesystem_error if the copy fails.
  SingleRun(const Target& target, const std::filesystem::path& input, HugeAllocation huge);

  // True once it has ended or its time is up. Call it often, because it also bounds the output.
  bool poll();

  // The wait status. Nothing while it runs, even past its time; only the destructor kills it.
  std::optional<int> status() { return process_->status(); }

  // The last megabyte, since a report comes after whatever the target had to say.
  std::string output() const;

 private:
  ScratchFolder scratch_;
  std::filesystem::path log_ = scratch_.path() / ".output";
  std::chrono::steady_clock::time_point deadline_;
  std::optional<ProcessTree> process_;
};

}  // namespace adarare::exec
