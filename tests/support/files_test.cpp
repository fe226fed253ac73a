#include "libadarare/support/files.h"

#include "tests/harness/catch.h"
#include "tests/harness/scratch_folder.h"

namespace adarare {
namespace {

TEST_CASE("a replaced file reads back and leaves no draft") {
  const testing::ScratchFolder folder;
  const auto file = folder.write("state", "old");
  replace_file(file, "new");
  CHECK(read_file(file, 3) == "new");
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("replacing a file never writes through a link") {
  const testing::ScratchFolder folder;
  const auto precious = folder.write("precious", "keep");
  std::filesystem::create_symlink(precious, folder.path() / "state.new");
  replace_file(folder.path() / "state", "new");
  CHECK(read_file(precious, 9) == "keep");
}

TEST_CASE("reading stops at the limit even when the size is unknown") {
  const testing::ScratchFolder folder;
  CHECK_THROWS_WITH(read_file(folder.write("big", "1234"), 3), ContainsSubstring("limit of 3"));
  CHECK_THROWS_WITH(read_file("/dev/zero", 100), ContainsSubstring("limit of 100"));
}

TEST_CASE("a failed read names the file and the reason") {
  const testing::ScratchFolder folder;
  CHECK_THROWS_WITH(read_file(folder.path() / "absent", 1),
                    ContainsSubstring("absent: No such file"));
  CHECK_THROWS_WITH(read_file(folder.path(), 1), ContainsSubstring("Is a directory"));
}

}  // namespace
}  // namespace adarare
