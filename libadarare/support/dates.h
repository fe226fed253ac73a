// Dates, as milliseconds of Unix time. The clock may jump, so they do not measure durations.
#pragma once

#include <sys/stat.h>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>

namespace adarare {

inline int64_t unix_ms_now() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

// Nothing if the file is absent.
inline std::optional<int64_t> modified_ms(const std::filesystem::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return std::nullopt;
  return status.st_mtim.tv_sec * int64_t{1000} + status.st_mtim.tv_nsec / 1'000'000;
}

}  // namespace adarare
