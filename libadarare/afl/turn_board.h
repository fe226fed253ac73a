// How the ensemble and the library in one of its afl-fuzz processes talk. Both map the file `board`
// in the instance's folder. Two files beside it list paths, each ended by a zero byte: `imports` is
// what to feed to afl-fuzz, and `copies` the entries that it queued of those, from the folder.
#pragma once

#include <fcntl.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <string_view>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"

namespace adarare::afl {

// The instance's folder, and what the library steers: "none", "controller" or "darwin".
constexpr const char* kEnsembleVariable = "ADARARE_INTERNAL_ENSEMBLE";
constexpr const char* kSteeringVariable = "ADARARE_INTERNAL_STEERING";
constexpr std::string_view kImportList = "imports";
constexpr std::string_view kCopyList = "copies";

// Starts as zeros. Times are in ticks of std::chrono::steady_clock.
struct TurnBoard {
  // The ensemble writes these.
  std::atomic<uint32_t> order;    // Counts up: odd to fuzz, even to park.
  std::atomic<uint64_t> imports;  // How many are listed.

  // The library writes these, from the end of the dry run; `executions` from the start.
  std::atomic<uint32_t> obeyed;  // The last order that it has acted on.
  std::atomic<uint64_t> executions;
  std::atomic<int64_t> woke_at;
  std::atomic<int64_t> fuzzed_before;  // How long, up to the last time that it parked.

  static bool means_fuzz(uint32_t order) { return order % 2 == 1; }

  void give_next_order() {
    ++order;
    syscall(SYS_futex, &order, FUTEX_WAKE, 1, nullptr, nullptr, 0);
  }

  // May return early.
  void await_order_after(uint32_t last) {
    syscall(SYS_futex, &order, FUTEX_WAIT, last, nullptr, nullptr, 0);
  }
};
static_assert(std::atomic<uint64_t>::is_always_lock_free);

// Creates the file if there is none.
class MappedBoard {
 public:
  explicit MappedBoard(const std::filesystem::path& folder) {
    const FileDescriptor file = open_file(folder / "board", O_RDWR | O_CREAT);
    // Allocated now, because a full disk would otherwise show as SIGBUS.
    errno = posix_fallocate(file.get(), 0, sizeof(TurnBoard));
    if (errno == 0) {
      memory_ = mmap(nullptr, sizeof(TurnBoard), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
    }
    if (memory_ == MAP_FAILED) {
      throw Error("cannot map {}: {}", (folder / "board").string(), std::strerror(errno));
    }
  }
  MappedBoard(const MappedBoard&) = delete;
  MappedBoard& operator=(const MappedBoard&) = delete;
  ~MappedBoard() { munmap(memory_, sizeof(TurnBoard)); }

  TurnBoard* operator->() const { return static_cast<TurnBoard*>(memory_); }

 private:
  void* memory_ = MAP_FAILED;
};

}  // namespace adarare::afl
