#include "tools/results/audit/recompute.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "libadarare/audit/files.h"
#include "libadarare/audit/log_reader.h"
#include "libadarare/audit/log_writer.h"
#include "libadarare/audit/replay.h"
#include "libadarare/support/text.h"

namespace adarare::audit_command {
namespace {

// Two machines' tanh may differ in the last bit, and a spreadsheet keeps 10 to 15 digits.
constexpr double kTolerance = 1e-8;
constexpr double kLooksRounded = 0.01;

double relative_gap(double a, double b) {
  return std::abs(a - b) / std::max({1.0, std::abs(a), std::abs(b)});
}

// Both rows are visited in step, by way of each member's address in the second.
std::optional<Difference> first_difference(const audit::Row& logged, const audit::Row& recomputed) {
  std::vector<const void*> twins;
  audit::for_each_column(recomputed,
                         [&](std::string_view, const auto& value) { twins.push_back(&value); });
  std::optional<Difference> difference;
  size_t index = 0;
  audit::for_each_column(logged, [&]<typename Value>(std::string_view name, const Value& value) {
    const Value& twin = *static_cast<const Value*>(twins[index++]);
    if (difference || value == twin) return;
    std::string hint;
    if constexpr (std::is_same_v<Value, double>) {
      const double gap = relative_gap(value, twin);
      if (gap <= kTolerance) return;
      if (gap < kLooksRounded) {
        hint = "If a spreadsheet saved this log, it has rounded the numbers. Use the original.";
      }
    }
    const auto cell = [&](const audit::Row& row) {
      const std::string line = audit::log_line(row);
      return std::string(split(line, ',')[index - 1]);
    };
    difference = {logged.window, std::string(name), cell(logged), cell(recomputed), hint};
  });
  return difference;
}

const audit::Epoch* epoch_of(const audit::Row& row, const std::vector<audit::Epoch>& epochs) {
  const auto epoch = std::find_if(epochs.rbegin(), epochs.rend(),
                                  [&](const auto& known) { return known.number == row.epoch; });
  return epoch == epochs.rend() ? nullptr : &*epoch;
}

std::string describe_gap(const audit::Row& row, uint64_t previous, bool epoch_is_known) {
  if (!epoch_is_known) {
    return fmt::format("window {} is of epoch {}, whose settings are not in {}", row.window,
                       row.epoch, audit::kSnapshotFile);
  }
  return fmt::format(
      "window {} comes where window {} should. Rows were removed, repeated or sorted, and each "
      "decision needs all those before it, in order",
      row.window, previous + 1);
}

}  // namespace

Verdict recompute(const std::filesystem::path& instance, std::optional<uint64_t> until) {
  const std::filesystem::path file = instance / audit::kLogFile;
  audit::LogReader log(file);
  const std::vector<audit::Epoch> epochs = audit::read_snapshot(instance / audit::kSnapshotFile);
  audit::Replay replay(epochs);
  Verdict verdict;
  uint64_t previous = 0;
  for (audit::Row row; log.next(row); previous = row.window) {
    const audit::Epoch* epoch = epoch_of(row, epochs);
    const std::optional<control::Decision> decision = replay.step(row);
    if (!decision) {
      if (verdict.unchecked++ == 0) verdict.gap = describe_gap(row, previous, epoch != nullptr);
      if (row.window == until) return verdict;
      continue;
    }
    const control::Parameters& parameters = replay.controller()->parameters();
    audit::Row recomputed = row;
    recomputed.host = epoch->host;
    recomputed.mode = epoch->settings.text("AFL_ADARARE_MODE");
    recomputed.policy = epoch->settings.text("AFL_ADARARE_POLICY");
    recomputed.dict_prob = parameters.arms[decision->ran.effective_arm].knobs.token_percent;
    recomputed.decision = *decision;
    verdict.difference = first_difference(row, recomputed);
    if (verdict.difference) {
      // A kill can cut the last line inside its last number.
      if (log.may_be_cut()) verdict.difference.reset();
      break;
    }
    ++verdict.rows;
    if (row.window == until) {
      verdict.moment = {recomputed, parameters, replay.controller()->state()};
      return verdict;
    }
  }
  if (verdict.ok() && verdict.rows == 0) {
    throw Error("{} has no rows, so there is nothing to check.", file.string());
  }
  if (until && !verdict.difference) {
    throw Error("{} has no window {}. Its last is {}.", file.string(), *until, previous);
  }
  return verdict;
}

}  // namespace adarare::audit_command
