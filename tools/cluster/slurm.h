// Slurm's commands. Each function throws Error if Slurm is missing or refuses.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace adarare::cluster {

// One task of a job array, which is one node of the campaign. Its text is printable.
struct Job {
  std::string id;     // ARRAY_TASK
  std::string state;  // Slurm's, such as PENDING
  std::string host;
  std::string time;
  std::string reason;   // for which it is pending
  std::string report;   // What job.sh last said: starting, fuzzing, ended or failed.
  std::string problem;  // If it failed.

  bool is_running() const { return state == "RUNNING"; }
  bool is_over() const;
  std::string node() const;  // Its name in the share folder.
};

void require_slurm();

// In any of sbatch's forms, rounded up to minutes as Slurm does. Nothing for another text or 0.
std::optional<int64_t> minutes_in(std::string_view time);

// Returns the array's id.
std::string submit_script(const std::string& name, const std::string& script);

// With those that ended in the last few minutes, until Slurm forgets them.
std::vector<Job> jobs_named(const std::string& name);

// Asks their scripts to stop in good order.
void signal_jobs(const std::vector<std::string>& ids);
void cancel_jobs(const std::vector<std::string>& ids);

}  // namespace adarare::cluster
