#include "libadarare/exec/comparison_channel.h"

#include <sys/shm.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "libadarare/support/error.h"
#include "libadarare/support/process.h"

namespace adarare::exec {
namespace {

[[noreturn]] void fail_to_share(size_t size, int cause) {
  throw Error(
      "cannot get {} bytes of shared memory for the program's comparisons: {}. `ipcs -m` lists the "
      "segments in use, and `ipcrm` removes those that are left over.",
      size, std::strerror(cause));
}

// The count is read once, because a process of the program may still be changing it.
template <typename Record, size_t kCapacity>
std::span<const Record> filled_part(const std::array<Record, kCapacity>& records,
                                    const volatile uint32_t& count) {
  return {records.data(), std::min(size_t{count}, kCapacity)};
}

}  // namespace

ComparisonChannel::ComparisonChannel(const binary::ComparisonTable& table)
    : variable_(fmt::format("{}{:016x}", binary::kComparisonVariable, table.key)) {
  if (table.segment_size < sizeof(binary::ComparisonLog) + table.sites.size()) {
    throw Error("{} bytes cannot hold the log of {} comparisons. Build the program again.",
                table.segment_size, table.sites.size());
  }
  const int id = shmget(IPC_PRIVATE, table.segment_size, IPC_CREAT | 0600);
  if (id < 0) fail_to_share(table.segment_size, errno);
  void* memory = shmat(id, nullptr, 0);
  const int cause = errno;
  // Linux lets the program attach all the same, and frees the segment however its users end.
  shmctl(id, IPC_RMID, nullptr);
  if (reinterpret_cast<intptr_t>(memory) == -1) fail_to_share(table.segment_size, cause);

  log_ = static_cast<binary::ComparisonLog*>(memory);
  armed_ = {static_cast<uint8_t*>(memory) + sizeof(binary::ComparisonLog), table.sites.size()};
  set_variable(variable_, std::to_string(id));
}

ComparisonChannel::~ComparisonChannel() {
  unsetenv(variable_.c_str());
  shmdt(log_);
}

std::span<const binary::IntegerRecord> ComparisonChannel::integers() const {
  return filled_part(log_->integers, log_->integer_count);
}

std::span<const binary::BytesRecord> ComparisonChannel::bytes() const {
  return filled_part(log_->bytes, log_->bytes_count);
}

void ComparisonChannel::clear_log() {
  log_->integer_count = 0;
  log_->bytes_count = 0;
}

}  // namespace adarare::exec
