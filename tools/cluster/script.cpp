#include <algorithm>
#include <array>
#include <iomanip>
#include <sstream>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/hash.h"
#include "libadarare/support/installation.h"
#include "tools/cluster/cluster.h"
#include "tools/cluster/slurm.h"

namespace adarare::cluster {
namespace {

constexpr const char* kJobText =
#include "job_text.inc"
    ;

// sbatch splits such a line much as a shell would, but expands nothing.
std::string directive(const std::string& option) {
  if (printable(option) != option) {
    throw Error("the option {} for Slurm is not printable text.", printable(option));
  }
  if (option.find_first_of(" \"'\\#") == std::string::npos) return "#SBATCH " + option + '\n';
  std::ostringstream line;
  line << "#SBATCH " << std::quoted(option) << '\n';
  return line.str();
}

void check_sbatch_option(const std::string& option) {
  constexpr std::array kOurs = {"--array",  "--cpus-per-task", "--job-name", "--nodes",
                                "--ntasks", "--time",          "--wrap"};
  const std::string name = option.substr(0, option.find('='));
  if (!name.starts_with("--") || name.size() == 2 || name.find(' ') != std::string::npos) {
    throw Error("--sbatch takes one long option each time, as in --sbatch=--mem=4G, not '{}'.",
                printable(option));
  }
  if (std::ranges::find(kOurs, name) != kOurs.end()) {
    throw Error("{} is set for you. Use --nodes, --cores and --time in place of --sbatch.", name);
  }
}

std::string directives(const Submission& submission, int64_t minutes) {
  // The log goes to local scratch, because a write to a mount that hangs would stop the fuzzing.
  std::vector<std::string> options = {
      "--job-name=" + job_name(submission.campaign.common.share.folder),
      fmt::format("--array=1-{}", submission.nodes),
      "--nodes=1",
      "--ntasks=1",
      submission.cores ? fmt::format("--cpus-per-task={}", *submission.cores) : "--exclusive",
      fmt::format("--time={}", minutes),
      "--requeue",
      "--output=/dev/null"};
  if (!submission.partition.empty()) options.push_back("--partition=" + submission.partition);
  for (const std::string& option : submission.sbatch_options) {
    check_sbatch_option(option);
    options.push_back(option);
  }
  std::string lines;
  for (const std::string& option : options) lines += directive(option);
  return lines;
}

// The rest of the limit is for joining, for the last replays and for publishing.
int64_t fuzzing_seconds(int64_t minutes) {
  const int64_t seconds = 60 * minutes;
  return seconds - std::clamp<int64_t>(seconds / 10, 20, 300);
}

// A job starts in the submitter's working folder only if its node has that.
Command fuzz_words(const Submission& submission, int64_t minutes) {
  const harness::Request& request = submission.campaign.common.harness;
  Command words = {installation_root() / "bin/adarare",
                   submission.campaign.bin.empty() ? "ensemble" : "project", "-V",
                   std::to_string(fuzzing_seconds(minutes))};
  if (submission.cores) words.insert(words.end(), {"-j", std::to_string(*submission.cores)});
  if (!request.seeds.empty()) {
    words.insert(words.end(), {"-i", std::filesystem::absolute(request.seeds)});
  }
  for (const std::string& file : request.dictionaries) {
    words.insert(words.end(), {"-x", std::filesystem::absolute(file)});
  }
  words.insert(words.end(), submission.passed_on.begin(), submission.passed_on.end());
  return words;
}

Command target_words(const project::Options& campaign) {
  if (!campaign.bin.empty()) return {absolute(campaign.bin)};
  Command words = campaign.common.harness.target;
  words.front() = absolute(find_program(words.front()).value_or(words.front()));
  words.insert(words.begin(), "--");
  return words;
}

}  // namespace

std::string job_name(const std::filesystem::path& folder) {
  const std::filesystem::path place = weakly_canonical(absolute(folder)) / "";
  return fmt::format("adarare-{:012x}", hash_bytes(place.native()) >> 16);
}

std::string job_script(const Submission& submission) {
  constexpr int64_t kMostMinutes = 365 * 24 * 60;
  const std::optional<int64_t> minutes = minutes_in(submission.time);
  if (!minutes || *minutes > kMostMinutes) {
    throw Error("--time is '{}'; give minutes, H:MM:SS or DAYS-H, up to a year",
                printable(submission.time));
  }
  const std::filesystem::path folder = absolute(submission.campaign.common.share.folder);
  return fmt::format(
      "#!/bin/bash\n{}\nshare={}\nmarker=$share/{}\nscratch={}\n"
      "fuzz=({} )\ntarget=({} )\n\n{}",
      directives(submission, *minutes), shell_word(folder.native()), share::kMarkerFile,
      shell_word(submission.scratch), shell_arguments(fuzz_words(submission, *minutes)),
      shell_arguments(target_words(submission.campaign)), kJobText);
}

}  // namespace adarare::cluster
