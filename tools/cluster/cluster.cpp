#include "tools/cluster/cluster.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <thread>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/json.h"
#include "libadarare/support/scratch_folder.h"
#include "tools/cluster/slurm.h"
#include "tools/ensemble/engines/description.h"
#include "tools/ensemble/ensemble.h"
#include "tools/ensemble/share/compaction.h"
#include "tools/results/status/status.h"

namespace adarare::cluster {
namespace {

constexpr int kClusterFormat = 1;

void remark(const std::string& message) { fmt::print(stderr, "adarare: {}\n", printable(message)); }

// All that can be found wrong before any job waits in the queue.
share::Identity check_campaign(project::Options campaign) {
  const ScratchFolder unused;
  ensemble::Options& common = campaign.common;
  common.harness.out = unused.path();
  ensemble::check_options(common);
  for (const std::string& name : common.engines) {
    engines::read_description(name, engines::installed_engines());
  }
  if (campaign.bin.empty()) {
    harness::prepare(common.harness, remark);
    return ensemble::identity_of(common);
  }
  project::find_harnesses(campaign);
  return project::identity_of(campaign);
}

// Asks less and less often, since every user of a cluster shares its controller.
template <typename Condition>
std::vector<Job> watch(const std::string& name, double seconds, Condition is_settled) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  for (double pause = 0.5;; pause = std::min(pause * 1.3, 5.0)) {
    std::vector<Job> jobs = jobs_named(name);
    if (is_settled(jobs) || std::chrono::steady_clock::now() >= end) return jobs;
    std::this_thread::sleep_for(std::chrono::duration<double>(pause));
  }
}

bool has_failed(const Job& job) { return !job.problem.empty() || job.state == "FAILED"; }

// The array's jobs, when each that Slurm has started is fuzzing, or one has failed.
std::vector<Job> watch_start(const std::string& name, const std::string& array, double seconds) {
  return watch(name, seconds, [&](std::vector<Job>& jobs) {
    std::erase_if(jobs, [&](const Job& job) { return !job.id.starts_with(array + '_'); });
    const auto is_fuzzing = [](const Job& job) { return job.report == "fuzzing"; };
    const auto is_starting = [&](const Job& job) { return job.is_running() && !is_fuzzing(job); };
    return std::ranges::any_of(jobs, has_failed) ||
           (std::ranges::any_of(jobs, is_fuzzing) && std::ranges::none_of(jobs, is_starting));
  });
}

template <typename Condition>
std::vector<std::string> ids_of(const std::vector<Job>& jobs, Condition is_wanted) {
  std::vector<std::string> ids;
  for (const Job& job : jobs) {
    if (!job.is_over() && is_wanted(job)) ids.push_back(job.id);
  }
  return ids;
}

Json jobs_json(const std::filesystem::path& folder, const std::vector<Job>& jobs) {
  const auto text = [](const std::string& value) { return value.empty() ? Json() : Json(value); };
  Json json = {{"format", kClusterFormat},
               {"folder", printable(folder.native())},
               {"job_name", job_name(folder)},
               {"jobs", Json::array()}};
  for (const Job& job : jobs) {
    json["jobs"].push_back({{"id", job.id},
                            {"node", job.node()},
                            {"state", job.state},
                            {"host", text(job.host)},
                            {"time", job.time},
                            {"reason", job.reason == "None" ? Json() : text(job.reason)},
                            {"report", text(job.report)},
                            {"problem", text(job.problem)}});
  }
  return json;
}

// Jobs in one state share a line, since there may be a thousand.
std::string jobs_text(const std::filesystem::path& folder, const std::vector<Job>& jobs) {
  std::map<std::string, size_t> in_state;
  std::string problems;
  for (const Job& job : jobs) {
    const std::string& detail = job.state == "PENDING" ? job.reason : job.report;
    const bool is_telling = !detail.empty() && detail != "None" && !job.is_over();
    ++in_state[is_telling ? fmt::format("{} ({})", job.state, detail) : job.state];
    if (job.problem.empty()) continue;
    problems += fmt::format("  job {} on {}: {}\n", job.id, job.host, job.problem);
  }
  std::string text =
      fmt::format("Slurm has {} named {}\n", counted(jobs.size(), "job"), job_name(folder));
  for (const auto& [state, count] : in_state) text += fmt::format("  {} {}\n", count, state);
  return text + problems;
}

void require_share(const std::filesystem::path& folder) {
  if (share::is_share(folder)) return;
  throw Error("{} is not a share folder. Give the folder that followed -o of `cluster submit`.",
              printable(folder.native()));
}

}  // namespace

void submit(const Submission& submission, bool json) {
  const std::filesystem::path& folder = submission.campaign.common.share.folder;
  if (!submission.is_dry_run) require_slurm();
  const std::string script = job_script(submission);
  const share::Identity identity = check_campaign(submission.campaign);
  if (submission.is_dry_run) {
    if (share::is_share(folder)) share::join_folder(folder, identity, false);
    return print_now(json ? json_text({{"format", kClusterFormat}, {"script", script}}) : script);
  }
  std::error_code reported_below;
  create_directories(folder, reported_below);
  share::join_folder(folder, identity, true);

  const std::string name = job_name(folder);
  const std::string array = submit_script(name, script);
  remark(fmt::format("submitted job {} for {}; waiting up to {} s to see it start", array,
                     counted(submission.nodes, "node"), submission.wait_seconds));
  const std::vector<Job> jobs = watch_start(name, array, submission.wait_seconds);
  if (const auto failed = std::ranges::find_if(jobs, has_failed); failed != jobs.end()) {
    cancel_jobs({array});
    throw Error("job {} is cancelled, because it failed on {}: {}", array, failed->host,
                failed->problem.empty() ? "it left no word. Add --sbatch=--output=FILE to see why."
                                        : failed->problem);
  }
  print_now(json ? json_text(jobs_json(folder, jobs))
                 : fmt::format("{}Follow it with: adarare cluster status {}\n",
                               jobs_text(folder, jobs), shell_word(folder.native())));
}

void show_status(const std::filesystem::path& folder, bool json) {
  require_slurm();
  require_share(folder);
  const std::vector<Job> jobs = jobs_named(job_name(folder));
  const status::Status status = status::read_status(campaign::open_campaign(folder));
  if (!json) return print_now(jobs_text(folder, jobs) + '\n' + as_text(status));
  Json both = jobs_json(folder, jobs);
  both["status"] = as_json(status);
  print_now(json_text(both));
}

// The folder may be gone, and its jobs must still be stoppable.
void cancel(const std::filesystem::path& folder, bool json) {
  constexpr double kLongestStopSeconds = 120;
  require_slurm();
  const std::string name = job_name(folder);
  const std::vector<Job> before = jobs_named(name);
  if (before.empty()) require_share(folder);
  const auto is_running = [](const Job& job) { return job.is_running(); };
  const auto is_any = [](const Job&) { return true; };
  cancel_jobs(ids_of(before, std::not_fn(is_running)));
  const std::vector<std::string> running = ids_of(before, is_running);
  signal_jobs(running);
  if (!running.empty()) {
    remark(fmt::format("waiting for {} to publish and stop", counted(running.size(), "node")));
  }
  const std::vector<Job> after =
      watch(name, kLongestStopSeconds,
            [&](const std::vector<Job>& jobs) { return std::ranges::none_of(jobs, is_running); });
  cancel_jobs(ids_of(after, is_any));
  const std::vector<Job> jobs = jobs_named(name);
  print_now(json ? json_text(jobs_json(folder, jobs)) : jobs_text(folder, jobs));
}

void compact(const std::filesystem::path& folder, bool json) {
  require_share(folder);
  share::read_identity(folder);
  share::Reader reader(folder, remark);
  share::Publisher publisher(folder);
  const auto [removed, written] = share::compact(reader, publisher, [] {});
  print_now(
      json ? json_text({{"format", kClusterFormat}, {"removed", removed}, {"written", written}})
           : fmt::format("Merged {} into {}.\n", counted(removed, "pack"), written));
}

}  // namespace adarare::cluster
