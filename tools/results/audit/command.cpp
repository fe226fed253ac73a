#include "tools/results/audit/command.h"
#include "tools/ensemble/store/project.h"

#include <fmt/core.h>

#include <algorithm>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/json.h"
#include "tools/results/audit/recompute.h"
#include "tools/results/campaign/campaign.h"

namespace adarare::audit_command {
namespace {

struct AuditedLog {
  std::string name;
  std::string unit;  // what a row is
  Verdict verdict;
};

std::vector<AuditedLog> audit_logs(const Options& options) {
  const campaign::Campaign campaign = campaign::open_campaign(options.folder);
  if (campaign.share) {
    throw Error("{} is a share folder, which holds no decisions. Give what followed a node's -o.",
                printable(options.folder.native()));
  }
  if (campaign.kind == campaign::Kind::kProject) {
    throw Error("{} is a project. Give the folder of one harness, in {}.",
                printable(options.folder.native()),
                printable(store::harness_folder(options.folder, "").native()));
  }
  std::vector<campaign::Instance> logged = campaign.instances;
  std::erase_if(logged, [](const campaign::Instance& instance) { return !instance.has_log; });
  if (options.explain && logged.size() > 1) {
    throw Error("{} instances have a log. Give the folder of one, such as {}.", logged.size(),
                shell_word(logged.front().folder.string()));
  }
  std::vector<AuditedLog> logs;
  if (campaign.kind == campaign::Kind::kEnsemble && !options.explain) {
    logs.push_back({"ensemble", "turn", recompute_ensemble(campaign.folder)});
  }
  for (const campaign::Instance& instance : logged) {
    if (!logs.empty() && logs.back().verdict.difference) break;
    logs.push_back(
        {printable(instance.name), "window", recompute(instance.folder, options.explain)});
  }
  if (logs.empty()) {
    throw Error(
        "{} has no log of the controller's. `adarare fuzz` writes one when its first window ends.",
        printable(options.folder.string()));
  }
  return logs;
}

std::string verdict_text(const AuditedLog& log) {
  if (log.verdict.moment) return explain(*log.verdict.moment);
  const std::optional<Difference>& difference = log.verdict.difference;
  if (!difference && log.verdict.unchecked > 0) {
    return fmt::format("{}: {} windows recompute, but {} cannot be checked: {}\n", log.name,
                       grouped_digits(log.verdict.rows), grouped_digits(log.verdict.unchecked),
                       log.verdict.gap);
  }
  if (!difference) {
    return fmt::format("{}: every decision recomputes ({} {}s)\n", log.name,
                       grouped_digits(log.verdict.rows), log.unit);
  }
  return fmt::format("{}: {} {} differs in {}: the log has {}, but it recomputes as {}\n{}",
                     log.name, log.unit, difference->row, difference->column,
                     printable(difference->logged), difference->recomputed,
                     difference->hint.empty() ? "" : difference->hint + '\n');
}

Json verdict_json(const AuditedLog& log) {
  Json json = {{"name", log.name},
               {"checked", log.verdict.rows},
               {"unchecked", log.verdict.unchecked},
               {"gap", log.verdict.gap},
               {"difference", nullptr}};
  if (const std::optional<Difference>& difference = log.verdict.difference) {
    json["difference"] = {{log.unit, difference->row},
                          {"column", difference->column},
                          {"logged", difference->logged},
                          {"recomputed", difference->recomputed},
                          {"hint", difference->hint}};
  }
  if (log.verdict.moment) json["explanation"] = explain(*log.verdict.moment);
  return json;
}

}  // namespace

bool audit_campaign(const Options& options) {
  const std::vector<AuditedLog> logs = audit_logs(options);
  const bool ok =
      std::all_of(logs.begin(), logs.end(), [](const AuditedLog& log) { return log.verdict.ok(); });
  if (options.json) {
    Json json = {{"format", 1}, {"ok", ok}, {"logs", Json::array()}};
    for (const AuditedLog& log : logs) json["logs"].push_back(verdict_json(log));
    fmt::print("{}", json_text(json));
  } else {
    for (const AuditedLog& log : logs) fmt::print("{}", verdict_text(log));
  }
  return ok;
}

}  // namespace adarare::audit_command
