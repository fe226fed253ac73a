// One pass over an instance's log gives its history, its schedule and its models.

#include <array>

#include "libadarare/afl/programs/output_folder.h"
#include "libadarare/audit/files.h"
#include "libadarare/audit/log_reader.h"
#include "libadarare/support/display.h"
#include "tools/results/campaign/batches.h"
#include "tools/results/report/history.h"
#include "tools/results/report/models.h"
#include "tools/results/report/parts.h"
#include "tools/results/report/schedule.h"

namespace adarare::report {
namespace {

// Windows follow each other without a gap, unless the fuzzer was stopped in between.
constexpr double kShortestPauseSec = 1;

struct Delegation {
  uint64_t windows = 0;
  uint64_t gain = 0;
  double probability = 0;
  double reward = 0;
};

std::vector<std::string> arm_names() {
  std::vector<std::string> names(control::kArms);
  for (int arm = 0; arm < control::kArms; ++arm) names[arm] = control::arm_name(arm);
  return names;
}

class LogDigest {
 public:
  explicit LogDigest(const std::filesystem::path& instance)
      : models_(instance), schedule_(arm_names(), control::kContextNames) {}

  void add(const audit::Row& row) {
    const control::Telemetry& window = row.telemetry;
    const control::Decision& decision = row.decision;
    const double pause_sec = (static_cast<double>(row.ts_ms) - last_.ts_ms) / 1e3 - window.time_sec;
    if (!schedule_.empty() && (row.epoch != last_.epoch || pause_sec >= kShortestPauseSec)) {
      history_.mark_resume(history_.length_sec());
    }
    const double start_sec = history_.length_sec();
    history_.add(window.time_sec, window.execs, row.edges, window.queued_paths);
    schedule_.add({static_cast<size_t>(decision.ran.arm), start_sec, history_.length_sec(),
                   static_cast<double>(window.delta_bits), decision.reward.value, decision.context,
                   decision.scores.mean});
    models_.add(row);
    ++reasons_[static_cast<size_t>(decision.next.reason)];
    if (decision.ran.arm == control::kDelegator) {
      Delegation& delegation = delegations_[decision.ran.effective_arm];
      ++delegation.windows;
      delegation.gain += window.delta_bits;
      delegation.probability += decision.ran.pi;
      delegation.reward += decision.reward.value;
    }
    for (size_t stage = 0; stage < stages_.size(); ++stage) {
      stages_[stage].ms += row.stages[stage].ms;
      stages_[stage].execs += row.stages[stage].execs;
      stages_[stage].finds += row.stages[stage].finds;
    }
    last_ = row;
  }

  bool empty() const { return schedule_.empty(); }
  const History& history() const { return history_; }
  double end_unix_sec() const { return last_.ts_ms / 1e3; }

  Json schedule_json(const std::string& name, size_t points) const {
    Json json = schedule_.as_json(name, points);
    json["host"] = printable(last_.host);
    json["mode"] = printable(last_.mode);
    json["policy"] = printable(last_.policy);
    json["settings"] = models_.chosen_settings();
    json["models"] = models_.as_json();
    for (size_t reason = 0; reason < reasons_.size(); ++reason) {
      json["reasons"][std::string(control::kReasonNames[reason])] = reasons_[reason];
    }
    json["stages"] = Json::array();
    for (size_t stage = 0; stage < stages_.size(); ++stage) {
      const auto& [ms, execs, finds] = stages_[stage];
      if (execs == 0) continue;
      json["stages"].push_back({{"name", exec::kMakerNames[stage]},
                                {"time_sec", short_number(ms / 1000)},
                                {"execs", execs},
                                {"finds", finds}});
    }
    json["delegations"] = Json::array();
    for (int arm = 0; arm < control::kKnobArms; ++arm) {
      const auto& [windows, gain, probability, reward] = delegations_[arm];
      if (windows == 0) continue;
      json["delegations"].push_back({{"name", control::arm_name(arm)},
                                     {"steps", windows},
                                     {"gain", gain},
                                     {"mean_probability", short_number(probability / windows)},
                                     {"mean_reward", short_number(reward / windows)}});
    }
    return json;
  }

 private:
  Models models_;
  History history_;
  Schedule schedule_;
  std::array<uint64_t, control::kReasonNames.size()> reasons_{};
  std::array<Delegation, control::kArms> delegations_{};
  control::Stages stages_{};
  audit::Row last_;
};

// A damaged log costs the report only the damaged rows.
void read_log(const campaign::Instance& instance, LogDigest& digest, Json& notices) {
  constexpr double kLongestWindowSec = 1e9;
  uint64_t bad_rows = 0;
  std::string first_problem;
  try {
    audit::LogReader reader(instance.folder / audit::kLogFile);
    for (audit::Row row;;) {
      try {
        if (!reader.next(row)) break;
        const double seconds = row.telemetry.time_sec;
        if (!(seconds > 0 && seconds < kLongestWindowSec)) {
          throw BadRow("window {} lasts {} s", row.window, seconds);
        }
        digest.add(row);
      } catch (const BadRow& problem) {
        if (bad_rows++ == 0) first_problem = problem.what();
      }
    }
  } catch (const Error& problem) {
    notices.push_back(notice(printable(problem.what())));
  }
  if (bad_rows == 0) return;
  notices.push_back(notice(
      printable(fmt::format("{} of the rows in the log of {} could not be read. The first: {}",
                            bad_rows, instance.name, first_problem))));
}

// The log is finer than plot_data, but misses any run that was made without the controller.
bool log_spans_campaign(const campaign::Instance& instance, const History& logged) {
  constexpr double kStartUpSec = 60;
  const double run_time = afl::FuzzerStats(instance.folder).count("run_time").value_or(0);
  return controller_ran_last(instance) && logged.length_sec() >= 0.9 * run_time - kStartUpSec;
}

// A resume with the controller off goes on long after the log's last row.
bool log_reaches_end(const campaign::Instance& instance, const LogDigest& log) {
  constexpr double kLastWindowSec = 60;
  const double last_update = afl::FuzzerStats(instance.folder).count("last_update").value_or(0);
  return !log.empty() && controller_ran_last(instance) &&
         log.end_unix_sec() >= last_update - kLastWindowSec;
}

// plot_data may lack the executions in batches. The log tells when they ran, and the tally only
// how many they were.
void add_batches(const campaign::Instance& instance, const LogDigest& log, History& plotted,
                 Json& notices) {
  const uint64_t unknown_to_afl = campaign::read_batches(instance).unknown_to_afl;
  if (unknown_to_afl == 0 || plotted.length_sec() == 0) return;
  if (log_reaches_end(instance, log)) {
    plotted.raise_to(log.history());
    return;
  }
  plotted.spread_evenly(unknown_to_afl);
  notices.push_back(notice(fmt::format(
      "No log tells when {} ran its batches, so the chart of speed spreads them evenly.",
      printable(instance.name))));
}

}  // namespace

void add_afl_instance(const campaign::Instance& instance, size_t points, Json& report) {
  const std::string name = printable(instance.name);
  LogDigest log(instance.folder);
  if (instance.has_log) read_log(instance, log, report["notices"]);
  if (!log.empty()) report["schedules"].push_back(log.schedule_json(name, points));

  if (log.empty() || !log_spans_campaign(instance, log.history())) {
    History plotted = history_from_plot_data(instance);
    add_batches(instance, log, plotted, report["notices"]);
    if (log.empty() || plotted.length_sec() > 0) {
      report["histories"].push_back(plotted.as_json(name, "plot_data", points));
      if (log.empty()) return;
      report["notices"].push_back(notice(fmt::format(
          "The controller's log of {} does not span the whole campaign. The controller's charts "
          "show only the time that it does span.",
          name)));
      return;
    }
  }
  report["histories"].push_back(log.history().as_json(name, "log", points));
}

}  // namespace adarare::report
