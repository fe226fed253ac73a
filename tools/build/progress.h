#pragma once

#include <chrono>
#include <filesystem>
#include <string>

namespace adarare::build {

// Reports one family's build on standard output. On a terminal, its line shows the time so far and
// the end of the log.
class Progress {
 public:
  Progress(std::string label, std::filesystem::path log);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // Cheap enough to call at any rate.
  void tick();
  void finish(const std::string& outcome);

 private:
  using Clock = std::chrono::steady_clock;

  long seconds() const;
  void erase_line();

  std::string label_;
  std::filesystem::path log_;
  bool live_;
  bool drawn_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_ = start_;
};

// Up to `count` of the last lines, indented, and without control characters.
std::string log_tail(const std::filesystem::path& log, size_t count);

}  // namespace adarare::build
