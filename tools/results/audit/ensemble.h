// Makes every decision in an ensemble's log again, and compares.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace adarare::ensemble_audit {

struct Difference {
  uint64_t turn = 0;
  std::string column;
  std::string logged;
  std::string recomputed;
};

struct Result {
  uint64_t turns_checked = 0;  // Those before the difference, if there is one.
  std::optional<Difference> difference;
};

// Checks each turn's number, normalised reward, signals, scores with their draws, and engine. What
// the evaluator measured is taken as logged. Numbers may differ by what a spreadsheet rounds away.
// Holds the whole log in memory. Throws Error if the folder cannot be read.
Result audit(const std::filesystem::path& out);

}  // namespace adarare::ensemble_audit
