// released/N holds files as the first release of format N wrote them. They are never regenerated.
#include "libadarare/audit/checkpoint.h"
#include "libadarare/audit/files.h"
#include "libadarare/audit/log_reader.h"
#include "libadarare/audit/recovery.h"
#include "libadarare/corpus/edges.h"
#include "libadarare/corpus/seeds.h"
#include "tests/harness/catch.h"
#include "tests/harness/scratch_folder.h"

namespace adarare::audit {
namespace {

TEST_CASE("a campaign stored in format 1 resumes whole") {
  const testing::ScratchFolder folder;
  std::filesystem::copy(std::filesystem::path(__FILE__).parent_path() / "released/1",
                        folder.path());
  const uint64_t target = read_checkpoint(folder.path() / kCheckpointFile).target;
  const Inheritance found = recover(folder.path(), target);
  CHECK(found.warnings.empty());
  CHECK(found.epochs.size() == 2);
  CHECK(found.last_window == 30);
  REQUIRE(found.state);
  CHECK(found.state->windows == 30);
  corpus::Edges edges;
  edges.restore(found.sections);
  CHECK(edges.covered() >= 15);
  corpus::Seeds seeds;
  seeds.restore(found.sections);
  CHECK(seeds.size() >= 36);
}

TEST_CASE("a campaign stored before the stages for a plateau resumes whole") {
  const testing::ScratchFolder folder;
  std::filesystem::copy(std::filesystem::path(__FILE__).parent_path() / "released/2",
                        folder.path());
  const uint64_t target = read_checkpoint(folder.path() / kCheckpointFile).target;
  const auto havoc_executions = [&] {
    uint64_t sum = 0;
    LogReader log(folder.path() / kLogFile);
    for (Row row; log.next(row);) sum += row.stages[exec::kHavoc].execs;
    return sum;
  };
  const uint64_t before = havoc_executions();
  CHECK(before > 0);
  CHECK(LogReader(folder.path() / kLogFile).lacks_columns());

  const Inheritance found = recover(folder.path(), target);
  CHECK(found.warnings.empty());
  REQUIRE(found.state);
  CHECK(found.state->windows == found.last_window);
  CHECK(found.sections.has({"shares", 1}));
  CHECK(havoc_executions() == before);
  CHECK_FALSE(LogReader(folder.path() / kLogFile).lacks_columns());
}

}  // namespace
}  // namespace adarare::audit
