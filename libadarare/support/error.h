// support/ is the base of everything else, and knows nothing of fuzzing. Its headers stand alone:
// files, text and CSV, other processes, hashes and random numbers. They share only the way they
// fail, which is to throw this Error.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace adarare {

// A failure that the user can mend. Its text is shown as it is, so it names the cause and the cure.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace adarare
