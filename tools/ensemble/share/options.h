// What the user may ask of sharing.
#pragma once

#include <filesystem>
#include <string>

namespace adarare::share {

struct Options {
  std::filesystem::path folder;  // Empty for a campaign on one machine.
  // A find reaches the other nodes within two periods: it waits for its turn's end, for a
  // publication, for a fetch and for a turn's end there, and each of those comes twice a period.
  double period_seconds = 60;
  std::string node;  // Empty for the machine's name and the output folder's.
  bool may_create = true;

  bool is_wanted() const { return !folder.empty(); }
  double step_seconds() const { return period_seconds / 2; }
};

}  // namespace adarare::share
