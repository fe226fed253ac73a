#include "libadarare/exec/warden/shared_memory.h"

#include <fmt/core.h>
#include <sys/shm.h>

#include <filesystem>
#include <string>

namespace adarare::exec {
namespace {

void remove_segments(const std::set<pid_t>& makers, std::time_t start) {
  shmid_ds segment{};
  shm_info totals{};
  const int last = shmctl(0, SHM_INFO, reinterpret_cast<shmid_ds*>(&totals));
  for (int index = 0; index <= last; ++index) {
    const int id = shmctl(index, SHM_STAT, &segment);
    // An older segment belongs to an earlier process with the same id.
    if (id >= 0 && makers.contains(segment.shm_cpid) && segment.shm_ctime >= start) {
      shmctl(id, IPC_RMID, nullptr);
    }
  }
}

// POSIX objects record no maker, but the builds of AFL++ that use them put it in the name.
void remove_afl_objects(const std::set<pid_t>& makers) {
  std::error_code ignored;
  for (std::filesystem::directory_iterator entry("/dev/shm", ignored), end; entry != end;
       entry.increment(ignored)) {
    const std::string name = entry->path().filename();
    for (const pid_t maker : makers) {
      if (name.starts_with(fmt::format("afl_{}_", maker)) ||
          name.starts_with(fmt::format("afl_cmplog_{}_", maker))) {
        std::filesystem::remove(entry->path(), ignored);
      }
    }
  }
}

}  // namespace

void remove_shared_memory(const std::set<pid_t>& makers, std::time_t start) {
  remove_segments(makers, start);
  remove_afl_objects(makers);
}

}  // namespace adarare::exec
