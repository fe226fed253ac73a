// Has afl-fuzz count and save, as a crash of its own, an input that fails only on a sanitized
// build.
//
// The input goes into crashes/ at once. Then afl-fuzz is given it to run, and the runtime aborts
// that run (runtime/relay.h). If afl-fuzz saves the input, our copy is removed. It stays for a
// target that has no such runtime.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "libadarare/corpus/edges.h"
#include "libadarare/exec/execution.h"
#include "libadarare/exec/shared_segment.h"
#include "libadarare/mutate/mutant.h"

namespace adarare::afl {

class CrashRelay {
 public:
  // Before afl-fuzz starts the target. `edges` must outlive it. To be given an input takes some of
  // afl-fuzz's random numbers, so a run that is meant to repeat is given none.
  CrashRelay(std::filesystem::path folder, const corpus::Edges& edges, bool may_disturb_afl);

  // After the dry run.
  void start();

  // `label` ends the file's name. Throws Error if the file cannot be written.
  void save(std::string_view input, const std::string& label);

  size_t waiting() const { return waiting_.size(); }
  // The next input for afl-fuzz to run, if any.
  std::optional<exec::Input> next(size_t max_size);
  // Of that input, until settle().
  const std::string* label() const { return running_ ? &running_->label : nullptr; }

  // Before each of afl-fuzz's runs.
  void before_run(const exec::Origin& origin);
  // afl-fuzz is done with the last input that it was given.
  void settle();

 private:
  struct Crash {
    std::string input;
    std::string label;
    std::filesystem::path file;
  };

  uint32_t& order() const;
  uint32_t unused_entry();

  std::filesystem::path folder_;
  const corpus::Edges& edges_;
  bool may_disturb_afl_;
  exec::SharedSegment segment_{sizeof(uint32_t)};
  exec::Time campaign_start_;
  std::vector<bool> marked_entries_;  // of the map
  std::deque<Crash> waiting_;
  std::optional<Crash> running_;
  uint32_t running_entry_ = 0;
  uint64_t files_before_ = 0;
  mutate::Mutant buffer_;
};

}  // namespace adarare::afl
