// Runs each corpus on its coverage build, through AFL++'s fork server.
#pragma once

#include <filesystem>
#include <vector>

#include "tools/results/coverage/builds.h"

namespace adarare::coverage {

struct Profiles {
  std::vector<std::filesystem::path> counted;  // Raw profiles of the inputs that ended well.
  // Those that a crash or a hang has spoilt. They still tell which functions the program has.
  std::vector<std::filesystem::path> spoilt;
  uint64_t crashed = 0;
  uint64_t hung = 0;
};

// One for each build, with files in `scratch`. Throws Error if a program cannot be started.
std::vector<Profiles> replay_corpora(const std::vector<Build>& builds, size_t jobs,
                                     const std::filesystem::path& scratch);

}  // namespace adarare::coverage
