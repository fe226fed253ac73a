// A description, bound to a target and to this machine.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "libadarare/exec/process_tree.h"
#include "libadarare/exec/target.h"
#include "libadarare/mutate/mutant.h"
#include "libadarare/support/files.h"
#include "tools/ensemble/engines/catalogue.h"
#include "tools/ensemble/engines/description.h"
#include "tools/ensemble/engines/plain_path.h"

namespace adarare::engines {

// What differs between the instances of an engine.
struct Limits {
  bool keeps_timeout = false;  // afl-fuzz gets the job's, even if the job lets it choose its own.
  uintmax_t max_size = mutate::kMaxInputSize;
};

class Plan {
 public:
  // `dictionary` is the text of a dictionary file, or empty. Throws Unavailable.
  Plan(Description description, Job job, std::string_view dictionary);

  const Description& description() const { return description_; }
  const Job& job() const { return job_; }

  // What must be assumed of this machine for the engine to start, as lines for the user.
  const std::vector<std::string>& notes() const { return notes_; }

  // Whether the fuzzer is told the size of its largest input, and so can take none larger.
  bool fixes_size() const { return fixes_size_; }

  exec::Launch launch(const std::filesystem::path& folder, int core, const Limits& limits) const;

 private:
  void find_builds();
  void find_fuzzer();
  void prepare_afl();
  void prepare_alarm();
  std::string list_safe_path(const std::filesystem::path& file);

  Description description_;
  Job job_;
  exec::TargetVariables target_variables_;
  Values values_;
  std::map<std::string, std::string> environment_;  // beats the description's
  FileDescriptor dictionary_;
  std::vector<PlainPath> held_folders_;
  std::vector<std::string> notes_;
  bool fixes_size_ = false;
};

}  // namespace adarare::engines
