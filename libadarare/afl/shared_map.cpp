#include "libadarare/afl/shared_map.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "libadarare/support/files.h"
#include "libadarare/support/text.h"

namespace adarare::afl {
namespace {

// afl-fuzz rounds every map up to a multiple of this.
constexpr size_t kMapGranule = 64;

exec::Trace attach_system_v(int id) {
  shmid_ds status{};
  if (shmctl(id, IPC_STAT, &status) != 0) return {};
  const void* start = shmat(id, nullptr, SHM_RDONLY);
  if (start == MAP_FAILED) return {};
  return {static_cast<const uint8_t*>(start), status.shm_segsz};
}

exec::Trace attach_posix(const char* name) {
  const FileDescriptor file(shm_open(name, O_RDONLY, 0));
  const off_t size = lseek(file.get(), 0, SEEK_END);
  if (size <= 0) return {};
  const void* start = mmap(nullptr, size, PROT_READ, MAP_SHARED, file.get(), 0);
  if (start == MAP_FAILED) return {};
  return {static_cast<const uint8_t*>(start), static_cast<size_t>(size)};
}

}  // namespace

SharedMap::SharedMap() {
  const char* name = std::getenv("__AFL_SHM_ID");
  if (name == nullptr) return;
  const auto id = parse_number<int>(name);
  segment_ = id ? attach_system_v(*id) : attach_posix(name);
}

// On Linux this detaches a System V segment too.
SharedMap::~SharedMap() {
  if (!segment_.empty()) munmap(const_cast<uint8_t*>(segment_.data()), segment_.size());
}

void SharedMap::fit_to_resident_pages() {
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  // If the kernel will not say, every page counts.
  std::vector<unsigned char> resident((segment_.size() + page - 1) / page, 1);
  mincore(const_cast<uint8_t*>(segment_.data()), segment_.size(), resident.data());
  const auto gap =
      std::ranges::find_if(resident, [](unsigned char flags) { return (flags & 1) == 0; });
  fit_to(static_cast<size_t>(gap - resident.begin()) * page);
}

void SharedMap::fit_to(size_t entries) {
  // What follows the last whole granule is no coverage: AFL++ 5 keeps a futex there.
  size_ = std::min(segment_.size(), entries + kMapGranule - 1) / kMapGranule * kMapGranule;
}

// A map that was not simplified has zeros here, as the first few ids are never given out.
bool is_simplified(exec::Trace trace) {
  return trace.size() >= kMapGranule &&
         std::all_of(trace.begin(), trace.begin() + kMapGranule,
                     [](uint8_t count) { return count == 1 || count == 128; });
}

bool looks_bucketed(exec::Trace trace) {
  bool bucketed = true;
  exec::for_each_hit(trace, [&](exec::EdgeId, uint8_t count) {
    bucketed = bucketed && std::has_single_bit(count);
  });
  return bucketed;
}

}  // namespace adarare::afl
