// A libFuzzer harness's LLVMFuzzerCustomMutator and LLVMFuzzerCustomCrossOver. They are part of the
// target, so they run in a copy of it that does nothing else. runtime/mutator/ is the other end.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "libadarare/exec/shared_segment.h"
#include "libadarare/exec/target.h"
#include "libadarare/support/files.h"
#include "runtime/mutator/format.h"

namespace adarare::exec {

bool has_harness_mutator(const std::filesystem::path& program);

// A mutator that crashes or hangs is started again, and one that mostly does is given up. It says
// so once for each. Only that allocates.
class HarnessMutator {
 public:
  using Bytes = std::span<const uint8_t>;
  // Stands for LLVMFuzzerMutate: returns a mutant of at most so many bytes.
  using Help = std::function<Bytes(Bytes input, size_t max_size)>;
  using Warn = std::function<void(const std::string&)>;

  // Waits for the copy to start. Throws Error, with only a cause, if it does not.
  HarnessMutator(const Target& target, Warn warn);

  bool is_usable() const { return !is_given_up_; }

  // Mutates `input`, or now and then crosses it with a `donor` that is not empty. Returns nothing
  // if that fails. The result lasts until the next call, and may be its `input`.
  Bytes mutate(Bytes input, Bytes donor, size_t max_size, uint32_t seed, const Help& help) noexcept;

 private:
  MutatorDesk& desk() const { return *reinterpret_cast<MutatorDesk*>(memory_.bytes().data()); }
  void start();
  // What the copy sends back, or 0 if it has ended or takes too long.
  char wait_for_turn(int timeout_ms) const;
  bool run(char request, const Help& help);
  void count_failure();

  SharedSegment memory_{sizeof(MutatorDesk)};
  Launch launch_;
  Warn warn_;
  FileDescriptor channel_;
  std::optional<ProcessTree> tree_;
  bool can_mutate_ = false;
  bool can_cross_ = false;
  double working_seconds_ = 0;
  double lost_seconds_ = 0;
  bool is_given_up_ = false;
};

}  // namespace adarare::exec
