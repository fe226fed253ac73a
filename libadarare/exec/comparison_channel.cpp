#include "libadarare/exec/comparison_channel.h"

#include <sys/shm.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "libadarare/support/error.h"
#include "libadarare/support/process.h"
#include "runtime/comparisons.h"

namespace adarare::exec {
namespace {

static_assert(sizeof(binary::IntegerRecord) == sizeof(RecordedIntegers) &&
              sizeof(binary::BytesRecord) == sizeof(RecordedBytes) &&
              offsetof(binary::ComparisonLog, integers) == offsetof(ComparisonArea, integers) &&
              sizeof(binary::ComparisonLog) == offsetof(ComparisonArea, armed));

[[noreturn]] void fail_to_share(size_t size, int cause) {
  throw Error(
      "cannot get {} bytes of shared memory for the program's comparisons: {}. `ipcs -m` lists the "
      "segments in use, and `ipcrm` removes those that are left over.",
      size, std::strerror(cause));
}

// The count is read once, because a process of the program may still be changing it.
template <typename Record, size_t kCapacity>
std::span<const Record> filled_part(const std::array<Record, kCapacity>& records, size_t first,
                                    const volatile uint32_t& count) {
  const size_t end = std::min(size_t{count}, kCapacity);
  return std::span(records).first(end).subspan(std::min(first, end));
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
  return filled_part(log_->integers, first_.integers, log_->integer_count);
}

std::span<const binary::BytesRecord> ComparisonChannel::bytes() const {
  return filled_part(log_->bytes, first_.bytes, log_->bytes_count);
}

void ComparisonChannel::show(LogMark from, LogMark to) {
  first_ = from;
  log_->integer_count = to.integers;
  log_->bytes_count = to.bytes;
}

}  // namespace adarare::exec
