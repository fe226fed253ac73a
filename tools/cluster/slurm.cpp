#include "tools/cluster/slurm.h"

#include <algorithm>
#include <array>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/process.h"
#include "libadarare/support/scratch_folder.h"
#include "libadarare/support/text.h"

namespace adarare::cluster {
namespace {

std::string ask(const Command& command) {
  const Captured answer = run_and_capture(command, own_environment());
  if (answer.succeeded) return answer.output;
  std::string words(trim(answer.output));
  std::ranges::replace(words, '\n', ' ');
  throw Error("{} failed: {}", command.front(), printable(words));
}

Job job_in(std::string_view line) {
  constexpr std::string_view kOurs = "adarare: ";
  constexpr std::string_view kFailed = "failed: ";
  Job job;
  for (std::string* field : {&job.id, &job.state, &job.host, &job.time, &job.reason}) {
    const size_t end = std::min(line.find('|'), line.size());
    *field = printable(line.substr(0, end));
    line.remove_prefix(std::min(end + 1, line.size()));
  }
  // A requeued job keeps the comment of its last run.
  if (!line.starts_with(kOurs) || job.state == "PENDING") return job;
  line.remove_prefix(kOurs.size());
  job.report = printable(line.substr(0, line.find(':')));
  if (line.starts_with(kFailed)) job.problem = printable(line.substr(kFailed.size()));
  return job;
}

void run_scancel(Command command, const std::vector<std::string>& ids) {
  if (ids.empty()) return;
  command.insert(command.end(), ids.begin(), ids.end());
  ask(command);
}

}  // namespace

bool Job::is_over() const {
  constexpr std::array kFinal = {"BOOT_FAIL", "CANCELLED", "COMPLETED",     "DEADLINE", "FAILED",
                                 "NODE_FAIL", "PREEMPTED", "OUT_OF_MEMORY", "TIMEOUT"};
  return std::ranges::find(kFinal, state) != kFinal.end();
}

std::string Job::node() const {
  std::string name = "job" + id;
  std::ranges::replace(name, '_', '-');
  return name;
}

void require_slurm() {
  for (const char* program : {"sbatch", "squeue", "scancel"}) {
    if (find_program(program)) continue;
    throw Error(
        "Slurm's {} is not on PATH. Run this on a login node of the cluster. Without Slurm, give "
        "--share to `adarare ensemble` or `project` on each machine, and use `adarare status`.",
        program);
  }
}

std::optional<int64_t> minutes_in(std::string_view time) {
  const std::vector<std::string_view> halves = split(trim(time), '-');
  std::vector<std::string_view> parts = split(halves.back(), ':');
  if (halves.size() > 2 || parts.size() > 3) return std::nullopt;
  // After days come hours. Without them, one number or two start with minutes.
  if (halves.size() == 1 && parts.size() < 3) parts.insert(parts.begin(), "0");
  parts.insert(parts.begin(), halves.size() == 2 ? halves.front() : "0");
  constexpr std::array<int64_t, 4> kSeconds = {86'400, 3600, 60, 1};
  int64_t seconds = 0;
  for (size_t place = 0; place < parts.size(); ++place) {
    const std::optional<uint32_t> number = parse_number<uint32_t>(parts[place]);
    if (!number) return std::nullopt;
    seconds += *number * kSeconds[place];
  }
  return seconds > 0 ? std::optional((seconds + 59) / 60) : std::nullopt;
}

// The name is given again, because SBATCH_JOB_NAME would override the script's.
std::string submit_script(const std::string& name, const std::string& script) {
  const ScratchFolder scratch;
  const std::filesystem::path file = absolute(scratch.path() / "job.sh");
  replace_file(file, script);
  const std::string answer = ask({"sbatch", "--parsable", "--job-name=" + name, file});
  // A site's own remarks may stand around it.
  for (const std::string_view line : split_lines(answer)) {
    const std::string_view id = line.substr(0, line.find(';'));
    if (parse_number<uint64_t>(id)) return std::string(id);
  }
  throw Error("sbatch gave no job's id: {}", printable(trim(answer)));
}

std::vector<Job> jobs_named(const std::string& name) {
  constexpr std::string_view kRow = "job|";
  const std::string answer = ask({"squeue", "--noheader", "--all", "--array", "--states=all",
                                  "--sort=i", "--name=" + name, "--format=job|%i|%T|%N|%M|%r|%k"});
  std::vector<Job> jobs;
  for (const std::string_view line : split_lines(answer)) {
    if (line.starts_with(kRow)) jobs.push_back(job_in(line.substr(kRow.size())));
  }
  return jobs;
}

void signal_jobs(const std::vector<std::string>& ids) {
  run_scancel({"scancel", "--quiet", "--batch", "--signal=USR1"}, ids);
}

void cancel_jobs(const std::vector<std::string>& ids) { run_scancel({"scancel", "--quiet"}, ids); }

}  // namespace adarare::cluster
