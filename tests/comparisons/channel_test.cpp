#include <sys/shm.h>

#include <algorithm>

#include "libadarare/exec/comparison_channel.h"
#include "libadarare/support/error.h"
#include "libadarare/support/process.h"
#include "tests/harness/catch.h"

namespace adarare::exec {
namespace {

constexpr const char* kVariable = "ADARARE_INTERNAL_COMPARISONS_00000000000000ab";

binary::ComparisonTable three_sites() {
  return {0xab, binary::comparison_segment_size(3), std::vector<binary::ComparisonSite>(3)};
}

TEST_CASE("a channel shares its log and its sites with whoever has the variable") {
  ComparisonChannel channel(three_sites());
  void* memory = shmat(std::stoi(get_variable(kVariable)), nullptr, 0);
  REQUIRE(reinterpret_cast<intptr_t>(memory) != -1);
  auto& log = *static_cast<binary::ComparisonLog*>(memory);

  REQUIRE(channel.armed().size() == 3);
  channel.armed()[2] = 9;
  CHECK(static_cast<uint8_t*>(memory)[sizeof log + 2] == 9);

  log.integers[0] = {2, 0, 5, 6};
  log.integer_count = 1;
  log.bytes_count = UINT32_MAX;
  REQUIRE(channel.integers().size() == 1);
  CHECK(channel.integers()[0].right == 6);
  CHECK(channel.bytes().size() == log.bytes.size());

  channel.clear_log();
  CHECK((channel.integers().empty() && channel.bytes().empty()));
  CHECK(channel.armed()[2] == 9);
  shmdt(memory);
}

TEST_CASE("a channel leaves nothing behind") {
  int id = 0;
  shmid_ds state{};
  {
    const ComparisonChannel channel(three_sites());
    id = std::stoi(get_variable(kVariable));
    REQUIRE(shmctl(id, IPC_STAT, &state) == 0);
    CHECK((state.shm_perm.mode & SHM_DEST) != 0);
  }
  CHECK(shmctl(id, IPC_STAT, &state) != 0);
  CHECK(get_variable(kVariable).empty());
}

TEST_CASE("a channel refuses a size that is too small or that the system cannot give") {
  binary::ComparisonTable table = three_sites();
  table.segment_size = GENERATE(sizeof(binary::ComparisonLog), SIZE_MAX);
  CHECK_THROWS_AS(ComparisonChannel(table), Error);
}

}  // namespace
}  // namespace adarare::exec
