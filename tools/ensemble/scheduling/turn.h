// What passes between the dispatch loop and a scheduler.
//
// An engine is an index into the campaign's list of engines. Times are milliseconds of campaign
// time, which starts at 0 and carries on from where it stopped when a campaign resumes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace adarare::scheduling {

// The signals of the CAROL paper's Table 3, in its order.
enum Signal : uint8_t {
  kWinMean,
  kWinVar,
  kCovVelocity,
  kSlope,
  kMkZ,
  kHorizonRatio,
  kHorizon2Ratio,
  kHorizon8Ratio,
  kRoundsSinceImprove,
  kTimeSinceRun,
  kElapsedFrac,
  kGRarity,
  kGSec,
  kGBug,
  kCtxUnc,
  kSignalCount,
};

inline constexpr std::array<std::string_view, kSignalCount> kSignalNames = {
    "win_mean",       "win_var",        "cov_velocity",
    "slope",          "mk_z",           "horizon_ratio",
    "horizon2_ratio", "horizon8_ratio", "rounds_since_improve",
    "time_since_run", "elapsed_frac",   "g_rarity",
    "g_sec",          "g_bug",          "ctx_unc"};

using Signals = std::array<double, kSignalCount>;

// An engine's situation at the moment that it was chosen.
struct Context {
  Signals signals{};
  // Against this engine's earlier turns, as they stood then. The models train on these.
  Signals standardised{};

  bool operator==(const Context&) const = default;
};

struct EngineState {
  bool available = true;  // false once retired
  size_t running = 0;     // its turns that were handed out, and neither reported nor abandoned
};

struct Request {
  int64_t now_ms = 0;
  std::vector<EngineState> engines;  // one for each engine, at least one of them available
};

// How a rule rated an engine. All zero for an engine that is not available.
struct Score {
  double mean = 0;
  double width = 0;
  double draw = 0;

  bool operator==(const Score&) const = default;
};

struct Decision {
  size_t engine = 0;
  int64_t length_ms = 0;
  Context context;            // of the chosen engine
  std::vector<Score> scores;  // one for each engine

  bool operator==(const Decision&) const = default;
};

// What the evaluator saw in the inputs that an engine itself found during one turn. Imports count
// for nothing. A "new edge" is an edge of the plain build that no earlier input had covered. An
// edge's "hits" are the number of inputs evaluated so far, from all engines, that cover it,
// counted after all of this turn's inputs.
struct Outcome {
  double reward = 0;  // normalised to [0, 1]
  uint64_t new_edges = 0;
  uint64_t new_paths = 0;  // inputs that did not crash, and that the store did not yet hold
  uint64_t crashes = 0;    // inputs that crashed
  // New edges whose call depth is over 1.5 times the mean of all covered edges. 0 without a map.
  uint64_t deep_edges = 0;
  // Distinct edges, new or not, that these inputs cover and whose hits are under half the mean of
  // all covered edges.
  uint64_t rare_edges = 0;
  // The mean over the new edges of 1 / ln(2 + hits). 0 if there are none.
  double rarity = 0;
  // The mean over the new edges of the memory-handling calls in the edge's block. 0 if there are
  // none, or without a map.
  double memory_calls = 0;
};

// A finished turn. Stored exactly, these records are all that a scheduler needs to resume.
struct Turn {
  size_t engine = 0;
  int64_t start_ms = 0;  // the request's now_ms
  int64_t end_ms = 0;
  Context context;  // the decision's
  Outcome outcome;
};

}  // namespace adarare::scheduling
