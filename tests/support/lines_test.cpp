#include "libadarare/support/lines.h"

#include <fstream>
#include <sstream>

#include "libadarare/support/csv.h"
#include "tests/harness/catch.h"
#include "tests/harness/scratch_folder.h"

namespace adarare {
namespace {

TEST_CASE("lines of any length up to the limit read whole") {
  for (const size_t length : {0UL, 1UL, 4094UL, 4095UL, 4096UL, 8190UL, kMostLineBytes - 1}) {
    const std::string text(length, '\0');
    std::istringstream file(fmt::format("{0}\nx{0}", text));
    std::string line;
    CHECK(read_line(file, line) == LineEnd::kFound);
    CHECK(line == text);
    CHECK(read_line(file, line) == LineEnd::kMissing);
    CHECK(line == "x" + text);
    CHECK(read_line(file, line) == LineEnd::kNoLine);
  }
}

TEST_CASE("a line without an end is given up at the limit") {
  std::ifstream endless("/dev/zero");
  std::string line;
  CHECK(read_line(endless, line) == LineEnd::kTooFar);
}

TEST_CASE("a table names a line that is too long and goes on after it") {
  const testing::ScratchFolder folder;
  CsvReader table(folder.write("t", "a,b\n" + std::string(2 * kMostLineBytes, '7') + "\n1,2\n"));
  CHECK_THROWS_WITH(table.next(), ContainsSubstring("/t:2: the line is longer than"));
  REQUIRE(table.next());
  CHECK(table.cell(1) == "2");
  CHECK_FALSE(table.next());
}

}  // namespace
}  // namespace adarare
