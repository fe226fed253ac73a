#include "libadarare/audit/batch_tally.h"

#include "libadarare/audit/files.h"
#include "libadarare/audit/recovery.h"
#include "tests/harness/catch.h"
#include "tests/harness/scratch_folder.h"

namespace adarare::audit {
namespace {

TEST_CASE("a tally reads back until a fresh start discards it") {
  const testing::ScratchFolder folder;
  CHECK_FALSE(read_batch_tally(folder.path()));
  write_batch_tally(folder.path(), {1, 1, "on"});
  write_batch_tally(folder.path(), {uint64_t{1} << 55, 7, "the target has \"threads\""});
  const BatchTally tally = read_batch_tally(folder.path()).value_or(BatchTally());
  CHECK(tally.executions == uint64_t{1} << 55);
  CHECK(tally.unknown_to_afl == 7);
  CHECK(tally.state == "the target has \"threads\"");

  discard_earlier_run(folder.path());
  CHECK_FALSE(read_batch_tally(folder.path()));
}

TEST_CASE("a tally may gain keys but is refused if it is damaged or newer") {
  const testing::ScratchFolder folder;
  const auto read = [&](const char* text) {
    folder.write(kBatchTallyFile, text);
    return read_batch_tally(folder.path());
  };
  CHECK(read(R"({"format": 1, "executions": 2, "unknown_to_afl": 1, "state": "on", "more": 0})"));
  CHECK_THROWS_WITH(read(R"({"format": 2})"), ContainsSubstring("Use a newer AdaRare"));
  for (const char* damaged :
       {"", "[]", R"({"format": 1, "executions": 2, "state": "on"})",
        R"({"format": 1, "executions": 2, "unknown_to_afl": -1, "state": "on"})",
        R"({"format": 1, "executions": 2.5, "unknown_to_afl": 1, "state": "on"})",
        R"({"format": 1, "executions": 2, "unknown_to_afl": 1, "state": true})"}) {
    CAPTURE(damaged);
    CHECK_THROWS_WITH(read(damaged), ContainsSubstring("is damaged"));
  }
}

}  // namespace
}  // namespace adarare::audit
