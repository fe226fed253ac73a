// afl-fuzz rewrites fuzzer_stats only once a minute, so plot_data and the log bring it up to date.
// The log counts every execution. afl-fuzz's files may lack those in batches, which the tally adds.

#include <algorithm>
#include <span>

#include "libadarare/afl/programs/output_folder.h"
#include "libadarare/audit/files.h"
#include "libadarare/control/arms.h"
#include "libadarare/sanitize/tally.h"
#include "libadarare/support/dates.h"
#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "libadarare/support/text.h"
#include "tools/results/campaign/batches.h"
#include "tools/results/campaign/campaign.h"
#include "tools/results/campaign/progress.h"
#include "tools/results/status/status.h"

namespace adarare::status {
namespace {

using campaign::PlotRow;
using campaign::RecentWindow;

constexpr double kLatelySec = 60;

struct Pace {
  double seconds = 0;
  double execs = 0;
  std::optional<double> timeouts;
};

// Everything that the instance wrote down. Times are Unix seconds.
struct Records {
  explicit Records(const campaign::Instance& instance)
      : stats(instance.folder),
        plot(campaign::recent_plot_rows(instance)),
        windows(campaign::recent_windows(instance)),
        batches(campaign::read_batches(instance)) {
    const auto modified = [&](const char* name) {
      return modified_ms(instance.folder / name).value_or(0) / 1000.0;
    };
    // The file's own time is finer, unless copying changed it.
    const double last_update = stats.count("last_update").value_or(0);
    stats_time = std::clamp(modified("fuzzer_stats"), last_update, last_update + 1);
    // On a resume, 4.04c backdates start_time by the earlier runs.
    run_start = std::max<double>(stats.count("start_time").value_or(0), modified("cmdline"));
    tally_time = modified(audit::kBatchTallyFile);
    last_write = std::max({stats_time, run_start, modified("plot_data"), log_end(), tally_time});
    // A resume with the controller off leaves the log of an earlier run, at another speed.
    if (stats_are_of_this_run() && log_end() < run_start && tally_time > run_start) windows.clear();
  }

  double log_end() const { return windows.empty() ? 0 : windows.back().end_unix_ms / 1000.0; }

  // Not so during a resume's dry run, nor in a copy of the folder that lost the files' times.
  bool stats_are_of_this_run() const { return stats_time >= run_start; }

  afl::FuzzerStats stats;
  std::vector<PlotRow> plot;
  std::vector<RecentWindow> windows;
  campaign::Batches batches;
  double stats_time = 0;
  double tally_time = 0;
  double run_start = 0;
  double last_write = 0;
};

void raise_to(std::optional<uint64_t>& figure, uint64_t value) {
  figure = std::max(figure.value_or(0), value);
}

// The part of the windows that lies after a moment.
Pace pace_since(std::span<const RecentWindow> windows, double moment) {
  Pace pace{.timeouts = 0};
  for (const RecentWindow& window : windows) {
    const double part =
        std::clamp((window.end_unix_ms / 1000.0 - moment) / window.seconds, 0.0, 1.0);
    pace.seconds += part * window.seconds;
    pace.execs += part * window.execs;
    *pace.timeouts += part * window.timeouts;
  }
  return pace;
}

// Each record gives a lower bound. The log's newer windows and the tally are never added together,
// because they hold the same batches.
Figures totals_of(const Records& records, bool is_final) {
  const afl::FuzzerStats& stats = records.stats;
  const double stated_run_time = stats.count("run_time").value_or(0);
  const std::optional<uint64_t> stated_execs = stats.count("execs_done");
  const uint64_t unknown_to_afl = records.batches.unknown_to_afl;
  Figures figures{.run_time_sec = stated_run_time,
                  .edges = stats.count("edges_found"),
                  .corpus = stats.count("corpus_count")};
  if (stated_execs) figures.execs = *stated_execs + unknown_to_afl;
  if (is_final) return figures;
  if (stated_execs && records.log_end() > records.stats_time) {
    const Pace since = pace_since(records.windows, records.stats_time);
    figures.run_time_sec += since.seconds;
    raise_to(figures.execs, *stated_execs + static_cast<uint64_t>(since.execs));
  }
  if (unknown_to_afl > 0 && records.stats_are_of_this_run()) {
    figures.run_time_sec =
        std::max(figures.run_time_sec, stated_run_time + records.tally_time - records.stats_time);
  }
  if (!records.plot.empty()) {
    const PlotRow& row = records.plot.back();
    figures.run_time_sec = std::max(figures.run_time_sec, row.run_time_sec);
    raise_to(figures.execs, row.execs + unknown_to_afl);
    raise_to(figures.edges, row.edges);
    raise_to(figures.corpus, row.corpus);
  }
  if (records.log_end() > records.stats_time) {
    raise_to(figures.edges, records.windows.back().edges);
    raise_to(figures.corpus, records.windows.back().corpus);
  }
  return figures;
}

std::optional<Pace> recent_pace(const Records& records) {
  if (!records.windows.empty()) return pace_since(records.windows, records.log_end() - kLatelySec);
  // plot_data would give the pace of afl-fuzz's share alone.
  if (records.plot.empty() || records.batches.unknown_to_afl > 0) return std::nullopt;
  const PlotRow& last = records.plot.back();
  std::optional<Pace> pace;
  for (auto row = records.plot.rbegin() + 1; row != records.plot.rend(); ++row) {
    if (row->run_time_sec >= last.run_time_sec || row->execs > last.execs) break;
    pace = {last.run_time_sec - row->run_time_sec, static_cast<double>(last.execs - row->execs)};
    if (pace->seconds >= kLatelySec) break;
  }
  return pace;
}

// run_time is in whole seconds, and the time behind afl-fuzz's own speed is not.
std::optional<double> exact_final_speed(const Records& records) {
  const auto stated = parse_number<double>(records.stats.text("execs_per_sec").value_or(""));
  if (!(stated >= 0.0 && stated < 1e18)) return std::nullopt;
  const double unknown_to_afl = records.batches.unknown_to_afl;
  if (unknown_to_afl == 0) return stated;
  const double stated_execs = records.stats.count("execs_done").value_or(0);
  if (stated_execs == 0 || stated == 0.0) return std::nullopt;
  return *stated * (stated_execs + unknown_to_afl) / stated_execs;
}

std::optional<double> timeout_share(const Records& records, const Pace& overall,
                                    const std::optional<Pace>& recent) {
  const double timeout_sec = records.stats.count("exec_timeout").value_or(0) / 1000.0;
  const Pace& pace = recent && (recent->timeouts || !overall.timeouts) ? *recent : overall;
  if (timeout_sec == 0 || pace.seconds == 0) return std::nullopt;
  if (pace.timeouts) return std::min(1.0, *pace.timeouts * timeout_sec / pace.seconds);
  // 4.04c does not count them, but runs that take half the limit on average can be little else.
  const double fullness = pace.seconds / std::max(pace.execs, 1.0) / timeout_sec;
  const bool has_hung = records.stats.count("saved_hangs").value_or(0) > 0;
  return has_hung && fullness >= 0.5 ? std::optional(std::min(1.0, fullness)) : std::nullopt;
}

// 0 if there was none, or if a resume forgot it.
double last_find_time(const Records& records) {
  double last = records.stats.count("last_find").value_or(0);
  for (const RecentWindow& window : records.windows) {
    if (window.new_bits > 0) last = std::max(last, window.end_unix_ms / 1000.0);
  }
  return last;
}

std::optional<double> stability_of(const afl::FuzzerStats& stats) {
  const std::string text = stats.text("stability").value_or("");
  const auto percent = parse_number<double>(std::string_view(text).substr(0, text.find('%')));
  // It is 0 until afl-fuzz has worked it out.
  return percent > 0.0 && percent <= 100.0 ? std::optional(*percent / 100) : std::nullopt;
}

void add_sanitizers(const campaign::Instance& instance, InstanceStatus& status) {
  if (!campaign::library_ran_last(instance)) return;
  try {
    const std::optional<sanitize::Tally> tally = sanitize::read_tally(instance.folder);
    if (!tally) return;
    status.sanitizers.emplace();
    for (const std::string& build : tally->builds) status.sanitizers->push_back(printable(build));
    if (!tally->warning.empty()) status.sanitizer_warning = printable(tally->warning);
  } catch (const Error& problem) {
    status.sanitizer_warning = printable(problem.what());
  }
}

}  // namespace

InstanceStatus read_afl_instance(const campaign::Instance& instance, int64_t now_unix_ms) {
  const campaign::State state = campaign::instance_state(instance);
  const Records records(instance);
  InstanceStatus status{.name = printable(instance.name),
                        .state = state,
                        .figures = totals_of(records, state == campaign::State::kFinished),
                        .stability = stability_of(records.stats)};
  Figures& figures = status.figures;
  if (records.batches.state) status.batches = printable(*records.batches.state);
  if (records.batches.problem) status.tally_problem = printable(*records.batches.problem);
  add_sanitizers(instance, status);

  const Pace overall{figures.run_time_sec, static_cast<double>(figures.execs.value_or(0)),
                     records.stats.count("total_tmout")};
  const std::optional<Pace> recent = recent_pace(records);
  const bool is_running = state == campaign::State::kRunning;
  const Pace& pace = is_running && recent ? *recent : overall;
  if (figures.execs && pace.seconds > 0) figures.execs_per_sec = pace.execs / pace.seconds;
  if (state == campaign::State::kFinished) {
    if (const auto exact = exact_final_speed(records)) figures.execs_per_sec = exact;
  }
  status.timeout_share = timeout_share(records, overall, recent);

  const double now = now_unix_ms / 1000.0;
  const double end = is_running ? now : std::max(records.stats_time, records.log_end());
  const double last_find = last_find_time(records);
  if (last_find > 0) figures.since_find_sec = std::max(0.0, end - last_find);
  status.fruitless_sec =
      std::min(figures.run_time_sec, std::max(0.0, end - std::max(last_find, records.run_start)));
  if (is_running) {
    status.pid = records.stats.count("fuzzer_pid");
    status.silent_sec = std::max(0.0, now - records.last_write);
    if (!records.windows.empty()) status.arm = control::arm_name(records.windows.back().next_arm);
  }
  return status;
}

}  // namespace adarare::status
