// Finds the files that an engine needs. Each function throws Unavailable if it cannot.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

#include "tools/ensemble/engines/description.h"

namespace adarare::engines {

// The engine cannot fuzz this target here. The text is the reason, with the cure.
class Unavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// That family's build of bin/TARGET.
std::filesystem::path require_build(const std::filesystem::path& target, const std::string& family);

// The engine's own build of bin/TARGET or, failing that, bin/TARGET itself if it suits.
std::filesystem::path require_target(const std::filesystem::path& target,
                                     const Description& engine);

std::filesystem::path require_program(const std::string& name);
std::filesystem::path require_mutator(const std::filesystem::path& name);
std::filesystem::path require_own_library(std::string_view name);

}  // namespace adarare::engines
