#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <vector>

#include "libadarare/audit/row.h"
#include "libadarare/audit/snapshot.h"
#include "libadarare/support/json.h"

namespace adarare::report {

// Trains the arms' models again on the contexts and rewards in the log. A full audit::Replay would
// also recompute those, which takes several times as long as reading them.
class Models {
 public:
  explicit Models(const std::filesystem::path& instance);

  void add(const audit::Row& row);

  // Each arm's coefficients. Null unless they predict what the controller itself last predicted.
  Json as_json() const;

  // The last epoch's settings that came from a profile or the environment.
  Json chosen_settings() const;

 private:
  void enter_epoch(uint64_t number);

  std::vector<audit::Epoch> epochs_;
  uint64_t epoch_ = 0;
  std::optional<control::Parameters> parameters_;
  std::array<control::ArmRecord, control::kArms> arms_;
  control::Decision last_;
};

}  // namespace adarare::report
