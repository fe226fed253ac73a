// Checks one instance's log against the controller.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "libadarare/audit/row.h"
#include "libadarare/control/parameters.h"
#include "libadarare/control/state.h"

namespace adarare::audit_command {

struct Difference {
  uint64_t row = 0;  // the window, or an ensemble's turn
  std::string column;
  std::string logged;
  std::string recomputed;
  std::string hint;  // a likely cause, if there is one
};

// A window, and the controller as it made the choice that followed.
struct Moment {
  audit::Row row;
  control::Parameters parameters;
  control::State state;
};

struct Verdict {
  uint64_t rows = 0;       // that recomputed
  uint64_t unchecked = 0;  // rows that follow a gap, up to the next epoch with a fresh model
  std::string gap;         // the first, in words
  std::optional<Difference> difference;
  std::optional<Moment> moment;

  bool ok() const { return !difference && unchecked == 0; }
};

// Stops at the first difference, or after window `until`, which is then the verdict's moment.
// Throws Error for a log or snapshot that cannot be read, or has no rows.
Verdict recompute(const std::filesystem::path& instance, std::optional<uint64_t> until);

// What the window did, what it earned, and why the next arm was chosen.
std::string explain(const Moment& moment);

// For an ensemble's log. Checks each turn's number, normalised reward, signals, scores with their
// draws, and engine. What the evaluator measured is taken as logged. Numbers may differ by what a
// spreadsheet rounds away. Holds the whole log in memory. Throws Error if the folder cannot be
// read.
Verdict recompute_ensemble(const std::filesystem::path& out);

}  // namespace adarare::audit_command
