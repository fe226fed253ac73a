#pragma once

#include <filesystem>
#include <ios>
#include <string>
#include <utility>
#include <vector>

namespace adarare::engines {

// The file that a fuzzer appends its output to.
class FuzzerLog {
 public:
  explicit FuzzerLog(std::filesystem::path path) : path_(std::move(path)) {}

  const std::filesystem::path& path() const { return path_; }

  // The whole lines that no earlier call returned.
  std::vector<std::string> new_lines();

  // Empties it once it is large, because afl-fuzz alone can write a gigabyte a day.
  void limit_size();

  // The line near its end that most likely says why the fuzzer ended, without colours. May be
  // empty.
  std::string last_words() const;

 private:
  std::filesystem::path path_;
  std::streamoff read_ = 0;
};

}  // namespace adarare::engines
