#include "libadarare/exec/single_run.h"

#include "libadarare/support/files.h"

namespace adarare::exec {

SingleRun::SingleRun(const Target& target, const std::filesystem::path& input, HugeAllocation huge)
    : deadline_(std::chrono::steady_clock::now() +
                std::chrono::milliseconds(target.limits.timeout_ms)) {
  const std::filesystem::path copy = target.input_path(scratch_.path() / input.filename());
  std::filesystem::copy_file(input, copy, std::filesystem::copy_options::overwrite_existing);
  Launch launch = target.single_run(copy, huge);
  launch.log = log_;
  process_.emplace(launch);
}

bool SingleRun::poll() {
  constexpr uintmax_t kLargestOutput = 32 << 20;
  if (status()) return true;
  std::error_code unknown;
  if (file_size(log_, unknown) > kLargestOutput) resize_file(log_, 0, unknown);
  return std::chrono::steady_clock::now() >= deadline_;
}

std::string SingleRun::output() const { return read_tail(log_, 1 << 20); }

}  // namespace adarare::exec
