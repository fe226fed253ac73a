#include <algorithm>
#include <cmath>
#include <utility>

#include "libadarare/support/display.h"
#include "libadarare/support/error.h"
#include "tools/ensemble/store/decisions.h"
#include "tools/ensemble/store/folder.h"
#include "tools/ensemble/store/inputs.h"
#include "tools/ensemble/store/project.h"
#include "tools/results/report/history.h"
#include "tools/results/report/parts.h"
#include "tools/results/report/schedule.h"

namespace adarare::report {
namespace {

using store::TurnRecord;

// Pearson's coefficient, by Welford's updates.
class Correlation {
 public:
  void add(double x, double y) {
    const double from_x = x - mean_x_;
    const double from_y = y - mean_y_;
    ++count_;
    mean_x_ += from_x / count_;
    mean_y_ += from_y / count_;
    xx_ += from_x * (x - mean_x_);
    yy_ += from_y * (y - mean_y_);
    xy_ += from_x * (y - mean_y_);
  }

  // Null for too few samples, or if either side never varied.
  Json as_json() const {
    constexpr double kLeastSamples = 5;
    if (count_ < kLeastSamples || xx_ <= 0 || yy_ <= 0) return nullptr;
    return short_number(xy_ / std::sqrt(xx_ * yy_));
  }

 private:
  double count_ = 0;
  double mean_x_ = 0;
  double mean_y_ = 0;
  double xx_ = 0;
  double yy_ = 0;
  double xy_ = 0;
};

struct EngineDigest {
  uint64_t finds = 0;
  uint64_t crashes = 0;
  std::array<Correlation, scheduling::kSignalCount> correlations;

  void add(const TurnRecord& turn) {
    finds += turn.outcome.new_paths;
    crashes += turn.outcome.crashes;
    for (size_t signal = 0; signal < correlations.size(); ++signal) {
      correlations[signal].add(turn.context.standardised[signal], turn.outcome.reward);
    }
  }
};

// Turns overlap, and a turn's executions are known only as it ends. So each is spread over its
// length, and the campaign is read off at even intervals.
class EnsembleHistory {
 public:
  explicit EnsembleHistory(uint64_t seeds) : corpus_(seeds) {}

  void add(const TurnRecord& turn) {
    const double end = std::max(turn.end_ms / 1e3, turns_.empty() ? 0 : turns_.back().end);
    corpus_ += turn.outcome.new_paths;
    turns_.push_back(
        {std::clamp(turn.start_ms / 1e3, 0.0, end), end, turn.executions, turn.edges, corpus_});
  }

  History evenly(size_t points) const {
    History history;
    const size_t cells = std::min(points, turns_.size());
    if (cells == 0 || turns_.back().end == 0) return history;
    const double width = turns_.back().end / cells;
    Series execs(cells);
    for (const Span& turn : turns_) {
      spread_over_cells(turn.start, turn.end, width, cells, [&](size_t cell, double seconds) {
        execs[cell] += turn.execs * seconds / (turn.end - turn.start);
      });
    }
    auto turn = turns_.begin();
    for (size_t cell = 0; cell < cells; ++cell) {
      const double end = cell + 1 == cells ? turns_.back().end : (cell + 1) * width;
      while (turn + 1 != turns_.end() && turn[1].end <= end) ++turn;
      history.add(width, execs[cell], turn->edges, turn->corpus);
    }
    return history;
  }

 private:
  struct Span {
    double start;
    double end;
    uint64_t execs;
    uint64_t edges;
    uint64_t corpus;
  };

  std::vector<Span> turns_;
  uint64_t corpus_;
};

uint64_t count_seeds(const std::filesystem::path& out) {
  uint64_t seeds = 0;
  store::InputReader reader(out);
  for (store::InputRecord input; reader.next(input);) {
    seeds += input.kind == store::Kind::kCorpus && input.origin.dispatch == 0 ? 1 : 0;
  }
  return seeds;
}

void add_engine_details(const EngineDigest& digest, const scheduling::Score& score, Json& engine) {
  engine["finds"] = digest.finds;
  engine["crashes"] = digest.crashes;
  engine["last_mean"] = short_number(score.mean);
  engine["last_width"] = short_number(score.width);
  for (const Correlation& correlation : digest.correlations) {
    engine["correlations"].push_back(correlation.as_json());
  }
}

}  // namespace

void add_project(const campaign::Campaign& campaign, size_t points, Json& report) {
  std::vector<uint64_t> edges(store::read_project(campaign.folder).harnesses.size());
  uint64_t seeds = 0;
  for (const campaign::Campaign& harness : campaign.harnesses) seeds += count_seeds(harness.folder);
  EnsembleHistory history(seeds);
  uint64_t total = 0;
  for (const store::ProjectTurn& turn : store::read_project_turns(campaign.folder, edges.size())) {
    total += turn.edges - std::exchange(edges[turn.harness], turn.edges);
    history.add({.start_ms = turn.start_ms,
                 .end_ms = turn.end_ms,
                 .edges = total,
                 .outcome = {.new_paths = turn.finds},
                 .executions = turn.executions});
  }
  report["histories"].push_back(history.evenly(points).as_json("all harnesses", "project", points));
}

void add_ensemble(const campaign::Campaign& campaign, size_t points, Json& report) {
  store::DecisionReader reader(campaign.folder);
  const std::vector<std::string>& engines = reader.engines();
  std::vector<std::string> names(engines.size());
  std::transform(engines.begin(), engines.end(), names.begin(), printable);

  Schedule schedule(names, scheduling::kSignalNames);
  EnsembleHistory history(count_seeds(campaign.folder));
  std::vector<EngineDigest> digests(engines.size());
  Series expected(engines.size());
  std::vector<scheduling::Score> last_scores;
  for (TurnRecord turn; reader.next(turn);) {
    const size_t engine = std::find(engines.begin(), engines.end(), turn.engine) - engines.begin();
    if (engine == engines.size()) {
      throw Error(
          "turn {} in {} is of the engine {}, which has no columns. Mend or delete that line.",
          turn.turn, (campaign.folder / store::kDecisionsFile).string(), printable(turn.engine));
    }
    for (size_t i = 0; i < expected.size(); ++i) expected[i] = turn.scores[i].mean;
    schedule.add({engine, turn.start_ms / 1e3, turn.end_ms / 1e3,
                  static_cast<double>(turn.outcome.new_edges), turn.outcome.reward,
                  turn.context.signals, expected});
    history.add(turn);
    digests[engine].add(turn);
    last_scores = turn.scores;
  }

  const store::Manifest manifest = store::read_manifest(campaign.folder);
  History even = history.evenly(points);
  for (size_t run = 1; run < manifest.runs.size(); ++run) {
    even.mark_resume(manifest.runs[run].start_ms / 1e3);
  }
  report["histories"].push_back(even.as_json("ensemble", "turns", points));
  if (schedule.empty()) return;
  Json json = schedule.as_json("ensemble", points);
  json["policy"] = printable(manifest.scheduler);
  json["workers"] = manifest.workers;
  for (size_t i = 0; i < engines.size(); ++i) {
    add_engine_details(digests[i], last_scores[i], json["contenders"][i]);
  }
  report["schedules"].push_back(std::move(json));
}

}  // namespace adarare::report
