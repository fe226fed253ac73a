// Replays inputs through the fork server that AFL++ compiles into a target.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "libadarare/exec/replayer.h"
#include "libadarare/exec/server_process.h"
#include "libadarare/exec/target.h"
#include "libadarare/support/files.h"

namespace adarare::exec {

// Starts the target with the first input.
class ForkServer : public Replayer {
 public:
  enum class Purpose : uint8_t {
    // An input is only condemned when it fails twice, the second time in a new process, so a busy
    // machine or a leak in a persistent one condemns none.
    kVerdicts,
    // The first failure stands, and only standard error is kept.
    kReports,
  };

  // `folder` is its own, for the input's file and the target's output.
  ForkServer(Target target, const std::filesystem::path& folder, std::optional<int> core,
             Purpose purpose = Purpose::kVerdicts);

  void start(std::string_view input, int64_t now_ms) override;
  std::optional<Verdict> poll(int64_t now_ms) override;
  Wake wake() const override;
  Trace trace() const override { return memory_.map.bytes().first(map_size_); }
  int64_t run_ms() const override {
    return polled_ms_ - (deadline_ms_ - target_.limits.timeout_ms);
  }

  // After a verdict: the next input gets a new process, even of a persistent target.
  void retire_process();

  // The end of what the last run printed.
  std::string last_output() const;

 private:
  void attempt(int64_t now_ms);
  void advance_start(int64_t now_ms);
  void launch(int64_t now_ms);
  void shake_hands(int64_t now_ms);
  void deliver_input();
  void request_run(int64_t now_ms);
  std::optional<Verdict> watch_run(int64_t now_ms);

  Target target_;
  std::filesystem::path input_path_;
  std::filesystem::path log_path_;
  std::optional<int> core_;
  Purpose purpose_;
  ServerMemory memory_;
  size_t map_size_ = 0;
  FileDescriptor standard_input_;
  FileDescriptor log_;

  std::unique_ptr<ServerProcess> server_;
  int restarts_left_ = 0;  // None until a server has shaken hands.

  std::string_view input_;
  bool may_retry_ = false;
  int64_t deadline_ms_ = 0;
  int64_t polled_ms_ = 0;
};

}  // namespace adarare::exec
