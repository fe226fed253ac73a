// The folder for the result, which gets all of it or nothing.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace adarare::cmin {

class Destination {
 public:
  // Writes nothing. Throws Error unless `folder` is absent or empty, outside every source, and can
  // be written.
  Destination(const std::filesystem::path& folder,
              const std::vector<std::filesystem::path>& sources);
  Destination(const Destination&) = delete;
  Destination& operator=(const Destination&) = delete;
  // Removes what was written but not published.
  ~Destination();

  // `name` is a path below the folder.
  void write(const std::filesystem::path& name, std::string_view contents);
  void publish();

 private:
  const std::filesystem::path& draft();

  std::filesystem::path folder_;
  // A hidden folder beside it. If it exists already it may be a mount, so then the draft is in it.
  std::filesystem::path draft_;
};

}  // namespace adarare::cmin
