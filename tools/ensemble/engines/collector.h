// Finds the files that a fuzzer has left in an instance's folder.
#pragma once

#include <filesystem>
#include <string>
#include <unordered_set>
#include <vector>

#include "tools/ensemble/engines/description.h"
#include "tools/ensemble/engines/instance.h"

namespace adarare::engines {

// Writes them to the folder, for salvage().
void save_places(const std::filesystem::path& folder, const Places& places);

class Collector {
 public:
  Collector(std::filesystem::path folder, Places places);

  // Returns each file once. While the fuzzer is `active` it may rewrite or delete any find, so only
  // crashes and hangs are returned, once they have not changed for a second.
  Harvest collect(bool active);

  // Every crash and hang, returned or not.
  std::vector<std::filesystem::path> failures() const;

  bool was_collected(const std::filesystem::path& file) const {
    return seen_.contains(file.lexically_relative(folder_));
  }

 private:
  std::vector<std::filesystem::path> matching(const Words& patterns) const;
  void pass_over_copies();

  std::filesystem::path folder_;
  Places places_;
  std::unordered_set<std::string> seen_;  // relative to the folder
  std::streamoff copies_read_ = 0;
};

}  // namespace adarare::engines
