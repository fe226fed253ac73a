#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "libadarare/support/error.h"
#include "tools/ensemble/dispatch/decision_rules.h"
#include "tools/results/audit/recompute.h"

namespace adarare::audit_command {
namespace {

using store::TurnRecord;

constexpr double kTurnTolerance = 1e-6;

class Auditor {
 public:
  explicit Auditor(const std::filesystem::path& out) : manifest_(store::read_manifest(out)) {
    store::DecisionReader reader(out);
    for (TurnRecord record; reader.next(record);) turns_.push_back(record);
    // A spreadsheet may have reordered the columns.
    const std::vector<std::string>& logged = reader.engines();
    for (const std::string& name : manifest_.engines) {
      columns_.push_back(std::find(logged.begin(), logged.end(), name) - logged.begin());
    }
    sound_ = turns_.size();
  }

  Verdict run() {
    check_rows();
    std::vector<std::vector<size_t>> rows_of_run(manifest_.runs.size());
    for (size_t row = 0; row < sound_; ++row) rows_of_run[run_of(turns_[row])].push_back(row);
    for (size_t run = 0; run < rows_of_run.size(); ++run) {
      check_run(manifest_.runs[run], rows_of_run[run]);
    }
    return {.rows = sound_, .difference = difference_};
  }

 private:
  // Keeps the earliest difference. The rows from there on prove nothing.
  template <typename Logged, typename Recomputed>
  void differ(size_t row, std::string_view column, const Logged& logged,
              const Recomputed& recomputed) {
    if (row >= sound_) return;
    sound_ = row;
    difference_ = {row + 1, std::string(column), fmt::format("{}", logged),
                   fmt::format("{}", recomputed)};
  }

  void compare(size_t row, std::string_view prefix, std::string_view name, double logged,
               double recomputed) {
    const double allowed = kTurnTolerance * std::max(1.0, std::abs(logged));
    if (logged == recomputed || std::abs(logged - recomputed) < allowed) return;
    differ(row, std::string(prefix).append(name), logged, recomputed);
  }

  size_t engine_of(const TurnRecord& turn) const {
    const std::vector<std::string>& names = manifest_.engines;
    return std::find(names.begin(), names.end(), turn.engine) - names.begin();
  }

  size_t run_of(const TurnRecord& turn) const {
    for (size_t run = manifest_.runs.size(); run-- > 0;) {
      if (manifest_.runs[run].first_dispatch <= turn.dispatch) return run;
    }
    throw Error("{} has no run for turn {}, so it does not belong with this log",
                store::kManifestFile, turn.turn);
  }

  void check_rows() {
    dispatch::RewardScale scale;
    for (size_t row = 0; row < sound_; ++row) {
      const TurnRecord& turn = turns_[row];
      if (turn.turn != row + 1) differ(row, "turn", turn.turn, row + 1);
      if (turn.finished > row) differ(row, "finished", turn.finished, "fewer than its own turn");
      if (engine_of(turn) >= manifest_.runs[run_of(turn)].engines) {
        differ(row, "engine", turn.engine, "one of the campaign's");
      }
      compare(row, "", "reward", turn.outcome.reward, scale.normalise(turn.raw_reward));
    }
  }

  // The log is in the order of finishing, and this goes by the order of deciding.
  void check_run(const store::Run& run, std::vector<size_t>& rows) {
    if (rows.empty()) return;
    std::stable_sort(rows.begin(), rows.end(), [&](size_t left, size_t right) {
      return turns_[left].finished < turns_[right].finished;
    });
    scheduling::Scheduler scheduler(dispatch::options_of(run, manifest_.seed));
    size_t reported = 0;
    for (const size_t row : rows) {
      if (row >= sound_) continue;
      for (; reported < turns_[row].finished; ++reported) {
        const TurnRecord& turn = turns_[reported];
        scheduler.report({engine_of(turn), turn.start_ms, turn.end_ms, turn.context, turn.outcome});
      }
      check_decision(row, scheduler, run.engines);
    }
  }

  void check_decision(size_t row, const scheduling::Scheduler& scheduler, size_t engines) {
    const TurnRecord& turn = turns_[row];
    std::vector<int64_t> running(engines);
    for (size_t engine = 0; engine < engines; ++engine) {
      if (engine >= columns_.size() || columns_[engine] >= turn.running.size()) {
        throw Error("{} lacks the columns of an engine", store::kDecisionsFile);
      }
      running[engine] = turn.running[columns_[engine]];
    }
    Random random = dispatch::random_for(manifest_.seed, turn.dispatch);
    const scheduling::Decision decision =
        scheduler.choose(dispatch::request_for(turn.start_ms, running), random);

    for (size_t engine = 0; engine < engines; ++engine) {
      const std::string& name = manifest_.engines[engine];
      const scheduling::Score& logged = turn.scores[columns_[engine]];
      compare(row, "mean_", name, logged.mean, decision.scores[engine].mean);
      compare(row, "width_", name, logged.width, decision.scores[engine].width);
      compare(row, "draw_", name, logged.draw, decision.scores[engine].draw);
    }
    if (decision.engine != engine_of(turn)) {
      differ(row, "engine", turn.engine, manifest_.engines[decision.engine]);
    }
    for (size_t signal = 0; signal < scheduling::kSignalCount; ++signal) {
      const std::string_view name = scheduling::kSignalNames[signal];
      compare(row, "", name, turn.context.signals[signal], decision.context.signals[signal]);
      compare(row, "z_", name, turn.context.standardised[signal],
              decision.context.standardised[signal]);
    }
  }

  store::Manifest manifest_;
  std::vector<TurnRecord> turns_;
  std::vector<size_t> columns_;  // of each of the manifest's engines, among the log's
  size_t sound_ = 0;             // the rows before the first difference
  std::optional<Difference> difference_;
};

}  // namespace

Verdict recompute_ensemble(const std::filesystem::path& out) { return Auditor(out).run(); }

}  // namespace adarare::audit_command
