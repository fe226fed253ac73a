#include "tools/results/report/covered_edges.h"

#include <algorithm>
#include <unordered_set>

#include "libadarare/afl/programs/input_file.h"
#include "libadarare/afl/programs/output_folder.h"
#include "libadarare/exec/fork_server.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/hash.h"
#include "libadarare/support/scratch_folder.h"
#include "tools/results/campaign/saved_inputs.h"
#include "tools/results/campaign/target.h"
#include "tools/results/triage/subject.h"

namespace adarare::report {
namespace {

using campaign::RecordedTarget;

// The builds that the folder names, each once, the most telling first. An ensemble keeps exact
// records only of its plain build, but a replay can also tell what the clones added.
std::vector<RecordedTarget> recorded_builds(const campaign::Campaign& campaign, bool for_replay) {
  std::vector<RecordedTarget> builds;
  const auto add = [&](const std::optional<RecordedTarget>& target) {
    const auto is_same = [&](const auto& other) { return other.location == target->location; };
    if (target && std::none_of(builds.begin(), builds.end(), is_same)) builds.push_back(*target);
  };
  add(campaign::recorded_target(campaign));
  if (campaign.kind == campaign::Kind::kEnsemble) {
    add(campaign::measured_target(campaign));
    if (!for_replay) std::reverse(builds.begin(), builds.end());
  } else {
    for (const auto& instance : campaign.instances) add(campaign::recorded_target(instance));
  }
  return builds;
}

// Twice the campaign's timeout, because this build may be slower, and a map with room for what
// shared libraries add.
exec::Limits replay_limits(const campaign::Campaign& campaign, size_t map_size) {
  exec::Limits limits;
  limits.map_size += map_size;
  for (const campaign::Instance& instance : campaign.instances) {
    const uint64_t timeout_ms = afl::FuzzerStats(instance.folder).count("exec_timeout").value_or(0);
    limits.timeout_ms =
        std::max<int64_t>(limits.timeout_ms, 2 * std::min<uint64_t>(timeout_ms, INT32_MAX));
  }
  return limits;
}

EdgeSet replay_corpus(const campaign::Campaign& campaign, const Command& command,
                      const campaign::Conditions& conditions, size_t map_size) {
  const std::vector<campaign::SavedInput> corpus = campaign::saved_corpus(campaign);
  if (corpus.empty()) throw Error("{} holds no corpus to replay.", campaign.folder.string());
  fmt::print(stderr, "Replaying {} inputs on {}\n", grouped_digits(corpus.size()),
             printable(command[0]));
  const ScratchFolder scratch;
  exec::Target target =
      triage::target_under(command, conditions, replay_limits(campaign, map_size));
  triage::refuse_to_share_input_file(campaign, target);
  const triage::BorrowedFile borrowed(target.input_file);
  if (!target.input_name.empty()) target.input_file = scratch.path() / target.input_name;
  exec::ForkServer server(target, scratch.path(), {});
  EdgeSet covered(map_size);
  std::unordered_set<uint64_t> seen;  // Instances hold copies of each other's finds.
  for (const campaign::SavedInput& saved : corpus) {
    std::string input;
    try {
      input = read_file(saved.path, SIZE_MAX);
    } catch (const Error&) {
      continue;  // afl-fuzz is trimming it.
    }
    if (!seen.insert(hash_bytes(input)).second) continue;
    server.run(input);
    exec::for_each_hit(server.trace(), [&](exec::EdgeId edge, uint8_t) {
      // Entry 0 is no edge: the runtime sets it to show that it ran.
      if (edge != 0 && edge < map_size) covered[edge] = true;
    });
  }
  if (std::find(covered.begin(), covered.end(), true) == covered.end()) {
    throw Error("{} covered no edge on the corpus. Check that it runs by hand.",
                printable(command[0]));
  }
  return covered;
}

class CoverageSearch {
 public:
  CoverageSearch(const campaign::Campaign& campaign, const status::Status& status,
                 const Options& options)
      : campaign_(campaign), status_(status), options_(options) {}

  std::optional<CoveredEdges> try_build(const RecordedTarget& build, Json& notices) const {
    const auto refuse = [&](const std::string& reason, const std::string& command) {
      notices.push_back(notice(printable(reason), command));
      return std::nullopt;
    };
    if (!build.location) {
      return refuse(
          fmt::format("The target, {}, is no longer there. Say where it is now:", build.program),
          command_with(build));
    }
    const std::filesystem::path& program = *build.location;
    std::optional<binary::ProgramMap> map = binary::read_program_map(program);
    if (!map) {
      return refuse(fmt::format("{} has no program map, which ties edges to functions and lines. "
                                "Build the target with adarare-clang-lto -g, and name that build:",
                                build.program),
                    command_with(build));
    }

    Evidence evidence = gather_evidence(campaign_, status_, program, map->map_size());
    if (options_.replay || (!options_.target.empty() && !evidence.is_complete)) {
      campaign::Conditions conditions = recorded_runs(campaign_).front().conditions;
      if (!options_.target.empty()) conditions.folder.clear();
      Command command = {conditions.folder.empty() ? program : absolute(program)};
      command.insert(command.end(), build.arguments.begin(), build.arguments.end());
      EdgeSet covered = replay_corpus(campaign_, command, conditions, map->map_size());
      return CoveredEdges{program, std::move(*map), std::move(covered), "replay"};
    }

    const std::string replay = report_command() + " --replay";
    if (evidence.witnesses == 0) {
      const bool is_rebuilt = !evidence.was_fuzzed && campaign_.kind == campaign::Kind::kAfl;
      return refuse(
          fmt::format("{} To measure the coverage, let {} run on the corpus:",
                      is_rebuilt ? "The target has been rebuilt since, so the campaign's edge ids "
                                   "no longer fit it."
                                 : "The folder holds no record of this build's covered edges.",
                      build.program),
          replay);
    }
    if (!evidence.is_complete) {
      notices.push_back(notice(
          printable(fmt::format("This is the coverage that {} of {} instances last wrote down for "
                                "this build, so later finds may be missing. To count them all, let "
                                "{} run on the corpus:",
                                evidence.witnesses, status_.instances.size(), build.program)),
          replay));
    }
    return CoveredEdges{program, std::move(*map), std::move(evidence.covered), "recorded"};
  }

  std::string command_with(const RecordedTarget& build) const {
    return report_command() + " -- TARGET" + shell_arguments(build.arguments);
  }

 private:
  std::string report_command() const {
    return "adarare report " + shell_word(campaign_.folder.native());
  }

  const campaign::Campaign& campaign_;
  const status::Status& status_;
  const Options& options_;
};

}  // namespace

std::optional<CoveredEdges> find_covered_edges(const campaign::Campaign& campaign,
                                               const status::Status& status, const Options& options,
                                               Json& notices) {
  const CoverageSearch search(campaign, status, options);
  const std::vector<RecordedTarget> builds = recorded_builds(campaign, options.replay);
  if (!options.target.empty()) {
    const std::string& name = options.target[0];
    const RecordedTarget given{
        name, {options.target.begin() + 1, options.target.end()}, find_program(name)};
    if (!given.location) {
      throw Error("{} is not a program that can be run. For one in this folder, write ./NAME.",
                  printable(name));
    }
    auto found = search.try_build(given, notices);
    if (found && found->source == "replay" && !builds.empty() &&
        afl::names_input_file(builds[0].arguments) && !afl::names_input_file(given.arguments)) {
      notices.push_back(
          notice("The campaign passed its inputs as files, but this replay passed "
                 "them on standard input. If that was a slip:",
                 search.command_with(builds[0])));
    }
    return found;
  }

  // Of several builds that will not do, the first one's reason is shown.
  Json first_refusal =
      notice("The folder does not say which program was fuzzed. Name it:", search.command_with({}));
  for (size_t i = 0; i < builds.size(); ++i) {
    Json said = Json::array();
    try {
      if (auto found = search.try_build(builds[i], said)) {
        notices.insert(notices.end(), said.begin(), said.end());
        return found;
      }
    } catch (const Error& problem) {
      if (options.replay) throw;
      said.push_back(notice(printable(problem.what())));
    }
    if (i == 0) first_refusal = said.back();
  }
  notices.push_back(first_refusal);
  return std::nullopt;
}

std::optional<CoveredEdges> find_covered_clones(const campaign::Campaign& ensemble,
                                                const status::Status& status, Json& notices) {
  try {
    return CoverageSearch(ensemble, status, {})
        .try_build(*campaign::recorded_target(ensemble), notices);
  } catch (const Error& problem) {
    notices.push_back(notice(printable(problem.what())));
    return std::nullopt;
  }
}

}  // namespace adarare::report
