// What afl-fuzz itself leaves in an instance's output folder.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace adarare::afl {

// The contents of fuzzer_stats. A file that is absent or unreadable has no values.
class FuzzerStats {
 public:
  explicit FuzzerStats(const std::filesystem::path& instance);

  std::optional<std::string> text(std::string_view key) const;
  std::optional<uint64_t> count(std::string_view key) const;

 private:
  std::map<std::string, std::string, std::less<>> values_;
};

// The inputs in crashes/, which afl-fuzz empties when it resumes.
uint64_t count_saved_crashes(const std::filesystem::path& instance);

}  // namespace adarare::afl
