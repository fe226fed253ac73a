// `adarare status`.
#pragma once

#include <filesystem>

namespace adarare::status {

struct Options {
  std::filesystem::path folder;
  bool json = false;
  bool watch = false;
  double interval_sec = 2;
};

// With `watch`, goes on until it is interrupted.
void show_status(const Options& options);

}  // namespace adarare::status
