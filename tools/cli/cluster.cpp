#include "tools/cluster/cluster.h"

#include "tools/cli/commands.h"

namespace adarare::cli {
namespace {

constexpr const char* kClusterHelp =
    R"(submit starts nodes that fuzz every harness in BIN, or the target after --. Submitting again adds
nodes. status shows the jobs and the campaign. cancel lets each node publish, and stops it. compact
merges the folder's small packs, which nodes also do by themselves; it needs no Slurm.
AdaRare, the programs and the share folder must have the same paths on every node.

Examples:
  adarare cluster submit --nodes 50 --time 8:00:00 -o /shared/out bin
  adarare cluster submit --nodes 4 --cores 16 -o /shared/out -- bin/TARGET @@
  adarare cluster status /shared/out
  adarare triage /shared/out)";

void add_slurm_options(CLI::App& parser, cluster::Submission& submission) {
  parser.add_option("--nodes", submission.nodes, "How many jobs to add, each on one machine (1)")
      ->check(CLI::Range(1, 100'000).description(""))
      ->type_name("N");
  parser.add_option("--cores", submission.cores, "For each (default: the whole machine)")
      ->check(CLI::Range(1, 1024).description(""))
      ->type_name("N");
  parser.add_option("--time", submission.time, "Each job's limit: minutes, H:MM:SS or DAYS-H (60)")
      ->type_name("TIME");
  parser.add_option("--partition", submission.partition, "Slurm's partition")->type_name("NAME");
  parser
      .add_option("--sbatch", submission.sbatch_options,
                  "For sbatch, as in --sbatch=--mem=4G; may be repeated")
      ->type_name("OPTION")
      ->allow_extra_args(false);
  parser.add_option("--scratch", submission.scratch, "A folder on each node's own disk (TMPDIR)")
      ->type_name("DIR");
  parser.add_option("--wait", submission.wait_seconds, "For the jobs to start, or fail (30)")
      ->check(CLI::Range(0.0, 86400.0).description(""))
      ->type_name("SECONDS");
  parser.add_flag("--dry-run", submission.is_dry_run, "Print the job's script, and submit nothing");
}

// Returns those that each node gets as they were typed.
std::vector<CLI::Option*> add_node_options(CLI::App& parser, project::Options& campaign) {
  ensemble::Options& common = campaign.common;
  parser.add_option("-i", common.harness.seeds, "Sample inputs")->type_name("SEEDS");
  parser.add_option("-x", common.harness.dictionaries, "A dictionary, for one target")
      ->type_name("FILE")
      ->allow_extra_args(false);
  return {
      parser.add_option("-t", common.harness.timeout_ms, "The time limit of one execution")
          ->type_name("MS"),
      parser.add_option("-m", common.harness.memory_mb, "The target's memory limit, or none")
          ->type_name("MIB")
          ->transform(none_as_zero),
      parser
          .add_option("--harnesses", campaign.patterns, "Names or patterns in BIN (default: all)")
          ->type_name("A,B")
          ->delimiter(',')
          ->allow_extra_args(false),
      parser.add_option("--engines", common.engines, "Names or description files")
          ->type_name("A,B")
          ->delimiter(',')
          ->allow_extra_args(false),
      parser.add_option("--scheduler", common.scheduler, "As for ensemble and project")
          ->type_name("NAME"),
      parser.add_option("--turn", common.turn_seconds, "The length of a turn")
          ->type_name("SECONDS"),
      parser.add_option("--exchange", common.share.period_seconds, "The period of sharing (60)")
          ->type_name("SECONDS")};
}

void complete_submission(const CLI::App& parser, const std::vector<CLI::Option*>& passed_on,
                         cluster::Submission& submission) {
  const project::Options& campaign = submission.campaign;
  if (campaign.common.share.folder.empty()) throw CLI::RequiredError("-o");
  if (campaign.bin.empty() == campaign.common.harness.target.empty()) {
    throw CLI::ValidationError("Give either BIN or -- TARGET.");
  }
  if (parser.count(campaign.bin.empty() ? "--harnesses" : "-x") > 0) {
    throw CLI::ValidationError("--harnesses goes with BIN, and -x with -- TARGET.");
  }
  for (const CLI::Option* option : passed_on) {
    for (const std::string& value : option->results()) {
      submission.passed_on.insert(submission.passed_on.end(), {option->get_name(), value});
    }
  }
}

}  // namespace

int run_cluster(CLI::App& parser, const Words& words) {
  cluster::Submission submission;
  project::Options& campaign = submission.campaign;
  std::filesystem::path& folder = campaign.common.share.folder;
  std::string action;
  bool json = false;
  parser.add_option("ACTION", action, "submit, status, cancel or compact")
      ->check(CLI::IsMember({"submit", "status", "cancel", "compact"}).description(""))
      ->type_name("")
      ->required();
  parser.add_option("FOLDER", campaign.bin, "For submit, BIN. For the others, the share folder")
      ->type_name("");
  parser.add_option("-o", folder, "The share folder, which every node can write")->type_name("DIR");
  add_slurm_options(parser, submission);
  const std::vector<CLI::Option*> passed_on = add_node_options(parser, campaign);
  parser.add_flag("--json", json, "Print JSON");
  parser.footer(kClusterHelp);
  parse_with_command(parser, words, campaign.common.harness.target);

  if (action == "submit") {
    complete_submission(parser, passed_on, submission);
    cluster::submit(submission, json);
    return 0;
  }
  if (folder.empty() == campaign.bin.empty() || !campaign.common.harness.target.empty() ||
      parser.parse_order().size() != 2 + parser.count("--json")) {
    throw CLI::ValidationError("`cluster " + action + "` takes only the share folder and --json.");
  }
  const auto act = action == "status"   ? cluster::show_status
                   : action == "cancel" ? cluster::cancel
                                        : cluster::compact;
  act(folder.empty() ? campaign.bin : folder, json);
  return 0;
}

}  // namespace adarare::cli
