#include "tools/ensemble/store/decisions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iterator>
#include <string_view>

#include "tools/ensemble/store/folder.h"

namespace adarare::store {
namespace {

constexpr std::string_view kMeanPrefix = "mean_";

// The one list of the columns. A score's name is its prefix followed by the engine's name.
template <typename Record, typename Field, typename ScoreField>
void for_each_field(Record& record, Field field, ScoreField score_field) {
  field("", "turn", record.turn);
  field("", "worker", record.worker);
  field("", "engine", record.engine);
  field("", "start_ms", record.start_ms);
  field("", "end_ms", record.end_ms);
  field("", "new_edges", record.outcome.new_edges);
  field("", "edges", record.edges);
  field("", "raw_reward", record.raw_reward);
  field("", "reward", record.outcome.reward);
  for (size_t signal = 0; signal < scheduling::kSignalCount; ++signal) {
    field("", scheduling::kSignalNames[signal], record.context.signals[signal]);
  }
  for (size_t engine = 0; engine < record.scores.size(); ++engine) {
    score_field(kMeanPrefix, engine, record.scores[engine].mean);
    score_field("width_", engine, record.scores[engine].width);
    score_field("draw_", engine, record.scores[engine].draw);
  }
  for (size_t signal = 0; signal < scheduling::kSignalCount; ++signal) {
    field("z_", scheduling::kSignalNames[signal], record.context.standardised[signal]);
  }
  field("", "finds", record.outcome.new_paths);
  field("", "crashes", record.outcome.crashes);
  field("", "deep_edges", record.outcome.deep_edges);
  field("", "rare_edges", record.outcome.rare_edges);
  field("", "rarity", record.outcome.rarity);
  field("", "memory_calls", record.outcome.memory_calls);
  for (size_t engine = 0; engine < record.running.size(); ++engine) {
    score_field("running_", engine, record.running[engine]);
  }
  field("", "finished", record.finished);
  field("", "dispatch", record.dispatch);
  field("", "imports", record.imports);
  field("", "executions", record.executions);
  field("", "fuzzing_ms", record.fuzzing_ms);
  field("", "unix_ms", record.unix_ms);
  // Last, because a resume does not depend on it, and a kill can cut the last cell short.
  field("", "instance", record.instance);
}

template <typename Record, typename Use>
void for_each_value(Record& record, Use use) {
  const auto field = [&](std::string_view, auto, auto& value) { use(value); };
  for_each_field(record, field, field);
}

std::vector<std::string> column_names(const std::vector<std::string>& engines) {
  std::vector<std::string> names;
  const auto field = [&](std::string_view prefix, std::string_view name, const auto&) {
    names.push_back(std::string(prefix).append(name));
  };
  TurnRecord any;
  any.scores.resize(engines.size());
  any.running.resize(engines.size());
  for_each_field(any, field, [&](std::string_view prefix, size_t engine, const auto& value) {
    field(prefix, engines[engine], value);
  });
  return names;
}

}  // namespace

DecisionReader::DecisionReader(const std::filesystem::path& out) : table_(out / kDecisionsFile) {
  if (table_.columns().empty()) return;
  for (const std::string& name : table_.columns()) {
    if (name.starts_with(kMeanPrefix)) engines_.push_back(name.substr(kMeanPrefix.size()));
  }
  for (const std::string& name : column_names(engines_)) {
    cell_of_field_.push_back(table_.column(name));
  }
}

bool DecisionReader::next(TurnRecord& record) {
  if (!table_.next()) return false;
  record.scores.resize(engines_.size());
  record.running.resize(engines_.size());
  auto cell = cell_of_field_.begin();
  for_each_value(record, [&](auto& value) { table_.read(*cell++, value); });
  return true;
}

std::string decisions_header(const std::vector<std::string>& engines) {
  return fmt::format("{}", fmt::join(column_names(engines), ","));
}

std::string decisions_row(const TurnRecord& record) {
  std::string row;
  for_each_value(record,
                 [&](const auto& value) { fmt::format_to(std::back_inserter(row), "{},", value); });
  row.pop_back();
  return row;
}

}  // namespace adarare::store
