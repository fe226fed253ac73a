#include "libadarare/audit/recovery.h"

#include "libadarare/audit/checkpoint.h"
#include "libadarare/audit/log_reader.h"
#include "libadarare/support/files.h"
#include "tests/audit/recorded_run.h"
#include "tests/harness/catch.h"
#include "tests/harness/scratch_folder.h"

namespace adarare::audit {
namespace {

using testing::RecordedRun;

struct Folder : testing::ScratchFolder {
  std::string read(const std::string& name) const { return read_file(path() / name, 1 << 24); }
  Inheritance recovered() const { return recover(path(), RecordedRun::kTarget); }

  std::vector<uint64_t> logged_windows() const {
    std::vector<uint64_t> windows;
    LogReader log(path() / kLogFile);
    for (Row row; log.next(row);) windows.push_back(row.window);
    return windows;
  }
};

TEST_CASE("a resume has the very same model whether the checkpoint is current or lags or is gone") {
  const Folder folder;
  RecordedRun run(folder.path());
  run.windows(300).checkpoint();
  CHECK(folder.recovered().state == run.state());
  run.windows(50);
  CHECK(folder.recovered().state == run.state());
  CHECK(folder.recovered().sections.get(RecordedRun::kSection));
  std::filesystem::remove(folder.path() / kCheckpointFile);
  const Inheritance found = folder.recovered();
  CHECK(found.state == run.state());
  CHECK(found.last_window == 350);
  CHECK(found.warnings.empty());
}

TEST_CASE("a replay follows changes of settings even through an epoch without rows") {
  const Folder folder;
  RecordedRun(folder.path()).windows(20).checkpoint().windows(5);
  RecordedRun(folder.path(), {{"AFL_ADARARE_POLICY", "random_profile"}}).windows(9);
  RecordedRun(folder.path(),
              {{"AFL_ADARARE_POLICY", "static_profile"}, {"AFL_ADARARE_STATIC_ARM", "3"}})
      .windows(0);
  const auto state = RecordedRun(folder.path(), {{"AFL_ADARARE_RIDGE", "0.5"}}).windows(9).state();
  const Inheritance found = folder.recovered();
  CHECK(found.epochs.size() == 4);
  CHECK(found.state == state);
}

TEST_CASE("a checkpoint that is cut or altered or newer is set aside and the log replayed") {
  const Folder folder;
  const auto state = RecordedRun(folder.path()).windows(30).checkpoint().state();
  const std::string whole = folder.read(kCheckpointFile);
  std::string altered = whole;
  altered[whole.size() / 2] ^= 1;
  std::string newer = whole;
  newer[8] = kCheckpointFormat + 1;
  int copies = 0;
  for (const std::string& bad : {whole.substr(0, 100), std::string(), altered, newer}) {
    folder.write(kCheckpointFile, bad);
    const Inheritance found = folder.recovered();
    const std::string kept = fmt::format("{}.aside.{}", kCheckpointFile, ++copies);
    CHECK_THAT(found.warnings.at(0), ContainsSubstring(kept));
    CHECK(folder.read(kept) == bad);
    CHECK(found.state == state);
  }
}

TEST_CASE("a torn last line is dropped and the log goes on in order") {
  const Folder folder;
  const auto state = RecordedRun(folder.path()).windows(3).state();
  folder.write(kLogFile, folder.read(kLogFile) + "4,1,17");
  RecordedRun resumed(folder.path());
  CHECK(resumed.state() == state);
  resumed.windows(1);
  CHECK(folder.logged_windows() == std::vector<uint64_t>{1, 2, 3, 4});
}

TEST_CASE("a torn log that cannot be copied is set aside whole and the model goes on") {
  const Folder folder;
  const auto state = RecordedRun(folder.path()).windows(3).state();
  const std::string torn = folder.read(kLogFile) + "4,1,17";
  folder.write(kLogFile, torn);
  std::filesystem::create_directories(folder.path() / fmt::format("{}.new/blocked", kLogFile));
  RecordedRun resumed(folder.path());
  CHECK(resumed.state() == state);
  resumed.windows(1);
  CHECK(folder.logged_windows() == std::vector<uint64_t>{4});
  CHECK(folder.read(fmt::format("{}.aside.1", kLogFile)) == torn);
}

TEST_CASE("a gap in the log resets the model in a new epoch and numbers never repeat") {
  const Folder folder;
  RecordedRun(folder.path()).windows(4);
  std::string log = folder.read(kLogFile);
  log.replace(log.find("\n2,") + 1, 1, "?");
  folder.write(kLogFile, log);

  RecordedRun resumed(folder.path());
  CHECK_THAT(resumed.earlier.warnings.at(0), ContainsSubstring(":3: \"?\" is no value for window"));
  CHECK(resumed.state().windows == 0);
  resumed.windows(2);
  CHECK(folder.logged_windows() == std::vector<uint64_t>{1, 3, 4, 5, 6});
  const Inheritance found = folder.recovered();
  CHECK(found.epochs.at(1).fresh_model);
  CHECK(found.state == resumed.state());
}

TEST_CASE("a damaged snapshot is set aside and epochs go on counting") {
  const Folder folder;
  RecordedRun(folder.path()).windows(4).checkpoint();
  folder.write(kSnapshotFile, "{\"format\": 1");
  RecordedRun(folder.path()).windows(1);
  const Epoch epoch = folder.recovered().epochs.at(0);
  CHECK(epoch.number == 2);
  CHECK(epoch.first_window == 5);
}

TEST_CASE("rows that could not be written are written once they can be") {
  const Folder folder;
  RecordedRun run(folder.path());
  std::filesystem::create_symlink("/dev/full", folder.path() / kLogFile);
  CHECK_THROWS_WITH(run.windows(1), ContainsSubstring("No space left"));
  std::filesystem::remove(folder.path() / kLogFile);
  run.windows(1);
  CHECK(folder.logged_windows() == std::vector<uint64_t>{1, 2});
}

}  // namespace
}  // namespace adarare::audit
