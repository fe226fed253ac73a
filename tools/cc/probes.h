// The small programs with which build systems test the compiler. They link hundreds and fuzz none,
// and may take any message about one for a failure.
#pragma once

#include <filesystem>
#include <string>

namespace adarare::cc {

// Whether Autoconf, CMake or Meson made up this output.
inline bool is_probe(const std::filesystem::path& output) {
  const std::string name = output.filename();
  return name.starts_with("conftest") || name.starts_with("cmTC_") ||
         absolute(output).native().find("/meson-private/") != std::string::npos;
}

// Some of Autoconf's tests search the object of this source for its data.
inline bool is_autoconf_source(const std::filesystem::path& file) {
  return file.stem() == "conftest";
}

}  // namespace adarare::cc
