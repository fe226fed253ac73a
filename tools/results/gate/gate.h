// The gate for CI.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tools/harness/harness.h"

namespace adarare::gate {

struct Options {
  bool fail_on_new_bug = false;
  std::optional<std::string> baseline;
  std::optional<std::string> sarif;
  std::optional<std::string> junit;

  bool is_wanted() const { return fail_on_new_bug || baseline || sarif || junit; }
};

// Replays what is known of `harnesses`, calls `fuzz`, and triages `out`. Both return an exit
// status.
int guard(const Options& options, const std::filesystem::path& out,
          const std::vector<harness::Request>& harnesses, const std::function<int()>& fuzz);

}  // namespace adarare::gate
