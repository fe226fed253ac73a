#include "libadarare/afl/shared_map.h"

#include <sys/shm.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "tests/harness/catch.h"

namespace adarare::afl {

TEST_CASE("the map ends with the part in use and leaves out a futex behind it") {
  constexpr size_t kMapSize = 8 << 20;
  const size_t used = GENERATE(as<size_t>(), 128, 8 << 20);
  const int id = shmget(IPC_PRIVATE, kMapSize + sizeof(uint32_t), 0600);
  REQUIRE(id >= 0);
  auto* segment = static_cast<uint8_t*>(shmat(id, nullptr, 0));
  shmctl(id, IPC_RMID, nullptr);
  std::fill_n(segment, used, 0);
  segment[used - 1] = 1;
  segment[kMapSize] = 2;

  setenv("__AFL_SHM_ID", std::to_string(id).c_str(), 1);
  SharedMap map;
  unsetenv("__AFL_SHM_ID");
  map.fit_to_resident_pages();
  CHECK(std::ranges::count(map.trace(), 1) == 1);
  CHECK(std::ranges::count(map.trace(), 2) == 0);
  shmdt(segment);
}

}  // namespace adarare::afl
