#include "libadarare/exec/shared_segment.h"

#include <sys/shm.h>

#include <cerrno>
#include <cstring>

#include "libadarare/support/error.h"

namespace adarare::exec {

SharedSegment::SharedSegment(size_t size) : id_(shmget(IPC_PRIVATE, size, IPC_CREAT | 0600)) {
  void* const failed = reinterpret_cast<void*>(-1);
  void* const start = id_ < 0 ? failed : shmat(id_, nullptr, 0);
  const int reason = errno;
  if (id_ >= 0) shmctl(id_, IPC_RMID, nullptr);
  if (start == failed) {
    throw Error(
        "cannot get {} bytes of shared memory: {}. `ipcs -lm` shows the limits. Run fewer jobs, or "
        "remove segments that are left over with `ipcrm`.",
        size, std::strerror(reason));
  }
  bytes_ = {static_cast<uint8_t*>(start), size};
}

SharedSegment::~SharedSegment() { shmdt(bytes_.data()); }

}  // namespace adarare::exec
