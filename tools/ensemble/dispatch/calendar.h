#pragma once

#include <cstdint>
#include <filesystem>

#include "libadarare/support/dates.h"

namespace adarare::dispatch {

// Converts between dates and campaign time, within one run.
struct Calendar {
  int64_t start_ms = 0;
  int64_t start_unix_ms = 0;

  int64_t date_of(int64_t time_ms) const { return start_unix_ms + (time_ms - start_ms); }

  // When the file was last written; the start of the run if that was earlier or is unknown.
  int64_t time_of(const std::filesystem::path& file) const {
    const int64_t date = modified_ms(file).value_or(0);
    return date > start_unix_ms ? start_ms + (date - start_unix_ms) : start_ms;
  }
};

}  // namespace adarare::dispatch
