// The target, set up to run as it did in a campaign.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "libadarare/exec/target.h"
#include "tools/results/campaign/target.h"

namespace adarare::triage {

// What `triage` and `replay` let the user say about runs.
struct RunOptions {
  size_t frames = 1;
  size_t jobs = 1;
  std::optional<int64_t> timeout_ms;
  std::optional<uint64_t> memory_mb;
};

struct Subject {
  exec::Target target;
  // A shorter limit than the target's, for an input that is expected to hang.
  int64_t hang_ms = 0;
};

// Throws Error if the program is not there.
exec::Target target_under(const Command& command, const campaign::Conditions& conditions,
                          const exec::Limits& limits);

Subject subject_under(const Command& command, const campaign::Conditions& conditions,
                      const RunOptions& options);

// Throws Error if the campaign is running, and its target reads one fixed file.
void refuse_to_share_input_file(const campaign::Campaign& campaign, const exec::Target& target);

// Keeps a target's fixed input file aside while inputs take its place.
class BorrowedFile {
 public:
  // Does nothing for an empty path.
  explicit BorrowedFile(std::filesystem::path file);
  BorrowedFile(const BorrowedFile&) = delete;
  BorrowedFile& operator=(const BorrowedFile&) = delete;
  ~BorrowedFile();

 private:
  std::filesystem::path file_;
  std::filesystem::path kept_;
};

}  // namespace adarare::triage
