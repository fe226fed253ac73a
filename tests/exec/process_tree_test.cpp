#include "libadarare/exec/process_tree.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "libadarare/support/error.h"
#include "libadarare/support/files.h"
#include "libadarare/support/process_table.h"
#include "tests/harness/catch.h"
#include "tests/harness/scratch_folder.h"

namespace adarare::exec {
namespace {

template <typename Condition>
void wait_until(Condition condition) {
  for (int tries = 0; tries < 6000 && !condition(); ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  REQUIRE(condition());
}

std::string ending_of(const Launch& launch) {
  ProcessTree tree(launch);
  wait_until([&] { return tree.status().has_value(); });
  return describe_status(tree.status().value_or(0));
}

TEST_CASE("a tree ends as its program did") {
  CHECK(ending_of({.command = {"sh", "-c", "exit 3"}}) == "exited with status 3");
  CHECK(ending_of({.command = {"sh", "-c", "kill -TERM $$"}}) ==
        "was killed by signal 15 (Terminated)");
  CHECK_THROWS_AS(ProcessTree({.command = {"no such program"}}), Error);
}

TEST_CASE("a program gets its variables and files and no others") {
  const testing::ScratchFolder folder;
  const FileDescriptor input = open_file(folder.write("input", "given\n"), O_RDONLY);
  const FileDescriptor stray(fcntl(input.get(), F_DUPFD, 50));
  ending_of(
      {.command = {"sh", "-c", R"(cat <&7; echo "$ADDED ${HOME-unset}"; ls -m /proc/self/fd)"},
       .environment = {{"ADDED", "a $b"}, {"HOME", ""}},
       .log = folder.path() / "log",
       .files = {{7, input.get()}}});
  // ls itself opens 3.
  CHECK(read_file(folder.path() / "log", 1000) == "given\na $b unset\n0, 1, 2, 3, 7\n");
}

TEST_CASE("orphans end with the tree though they are stopped or in other sessions") {
  std::vector<pid_t> processes;
  {
    const ProcessTree tree({.command = {"sh", "-c", "(setsid sleep 600 &); exec sleep 601"}});
    wait_until([&] {
      processes = tree.processes();
      return processes.size() == 2 && getsid(processes[1]) == processes[1];
    });
    kill(processes[1], SIGSTOP);
  }
  for (const pid_t process : processes) CHECK(!status_of(process));
}

TEST_CASE("shared memory that a program leaves is removed") {
  const testing::ScratchFolder folder;
  const auto log = folder.path() / "log";
  ending_of(
      {.command = {"sh", "-c", "printf /dev/shm/afl_$$_1; : >/dev/shm/afl_$$_1"}, .log = log});
  const std::string object = read_file(log, 1000);
  CHECK(object.starts_with("/dev/shm/afl_"));
  CHECK(!std::filesystem::exists(object));
}

TEST_CASE("the memory limit spares the program unless it is told not to") {
  // Holds 64 MB, blocked on a pipe that nothing reads.
  const std::string hog = "dd if=/dev/zero bs=64M count=1 status=none";
  const testing::ScratchFolder folder;
  const auto log = folder.path() / "log";
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  const FileDescriptor unread(ends[0]);
  const FileDescriptor output(ends[1]);
  Launch launch = {.command = {"sh", "-c", hog + "; exit 4"},
                   .log = log,
                   .files = {{1, output.get()}},
                   .memory_limit_mb = 32};
  CHECK(ending_of(launch) == "exited with status 4");
  CHECK(read_file(log, 1000).find("at the memory limit of 32 MB") != std::string::npos);

  launch.command.back() = "exec " + hog;
  ProcessTree spared(launch);
  launch.limit_program_too = true;
  CHECK(ending_of(launch) == "was killed by signal 9 (Killed)");
  CHECK(!spared.status());
}

}  // namespace
}  // namespace adarare::exec
