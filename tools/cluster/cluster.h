// `adarare cluster`: a campaign on many machines, which Slurm places and restarts.
//
// Each node is one task of a job array, and runs an ensemble or a project with --share. script.cpp
// puts the user's words in front of job.sh. The jobs are named after the share folder, so nothing
// is stored about them, and they report through their comments, which slurm.h reads.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tools/ensemble/project/project.h"

namespace adarare::cluster {

struct Submission {
  // A project's if it has `bin`, and otherwise an ensemble's. Its share folder is the campaign's.
  project::Options campaign;
  std::vector<std::string> passed_on;  // Further words for each node's command.
  int nodes = 1;
  std::optional<int> cores;  // Nothing for whole machines.
  std::string time = "60";
  std::string partition;
  std::vector<std::string> sbatch_options;
  std::string scratch;
  double wait_seconds = 30;
  bool is_dry_run = false;
};

// What Slurm calls the jobs of a share folder.
std::string job_name(const std::filesystem::path& folder);

// Throws Error for an option that cannot be passed to Slurm.
std::string job_script(const Submission& submission);

// Each throws Error if it fails.
void submit(const Submission& submission, bool json);
void show_status(const std::filesystem::path& folder, bool json);
void cancel(const std::filesystem::path& folder, bool json);
void compact(const std::filesystem::path& folder, bool json);

}  // namespace adarare::cluster
