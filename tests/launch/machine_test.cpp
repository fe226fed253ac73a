#include "tools/launch/machine.h"

#include <set>

#include "tests/harness/catch.h"
#include "tests/harness/scratch_folder.h"

namespace adarare::launch {
namespace {

using Names = std::set<std::string>;

// The /proc and /sys of a tuned machine with two idle cores.
struct MockMachine : testing::ScratchFolder {
  MockMachine() {
    write("proc/sys/kernel/core_pattern", "core\n");
    write("proc/2/status", "Name:\tkthreadd\nCpus_allowed_list:\t0-1\n");
    write("proc/3/status", "Name:\tksoftirqd/0\nCpus_allowed_list:\t0\n");
    write("sys/devices/system/cpu/online", "0-1\n");
    write("sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "performance\n");
    add_process("self", "0-1");
  }

  void add_process(const std::string& id, const std::string& cores) const {
    write("proc/" + id + "/status",
          "Name:\tsh\nVmSize:\t9 kB\nCpus_allowed_list:\t" + cores + "\n");
  }

  std::vector<Assumption> assumptions(const Names& given = {}, bool chose_core = false) const {
    return assumptions_for(
        {path(), [&](const std::string& name) { return given.count(name) > 0; }, chose_core});
  }

  void check_assumes(const std::string& variable, const std::string& reason) const {
    const auto found = assumptions();
    REQUIRE(found.size() == 1);
    CHECK(found[0].variable == variable);
    CHECK_THAT(found[0].reason, ContainsSubstring(reason));
    CHECK(assumptions({variable}).empty());
  }
};

TEST_CASE_METHOD(MockMachine, "a tuned machine needs no assumption") {
  CHECK(assumptions().empty());
  std::filesystem::remove_all(path() / "sys");
  CHECK(assumptions().empty());
}

TEST_CASE_METHOD(MockMachine, "a core_pattern that is a pipe is accepted") {
  write("proc/sys/kernel/core_pattern", "|/usr/share/apport/apport %p\n");
  check_assumes("AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES", "core_pattern");
}

TEST_CASE_METHOD(MockMachine, "a slow governor is accepted") {
  std::filesystem::remove_all(path() / "sys/devices/system/cpu/cpu0");
  const std::string folder = GENERATE("cpu0/cpufreq", "cpufreq/policy0");
  write("sys/devices/system/cpu/" + folder + "/scaling_governor", "powersave\n");
  check_assumes("AFL_SKIP_CPUFREQ", "powersave");
}

TEST_CASE_METHOD(MockMachine, "a container does not bind unless the user asks") {
  std::filesystem::remove_all(path() / "proc/2");
  check_assumes("AFL_NO_AFFINITY", "container");
  add_process("2", "0-1");
  check_assumes("AFL_NO_AFFINITY", "container");
  CHECK(assumptions({"AFL_TRY_AFFINITY"}).empty());
  CHECK(assumptions({}, true).empty());
}

TEST_CASE_METHOD(MockMachine, "a process keeps to the cores it was given") {
  write("sys/devices/system/cpu/online", "0-7\n");
  add_process("self", "2,4-5");
  check_assumes("AFL_NO_AFFINITY", "CPUs 2,4-5");
}

TEST_CASE_METHOD(MockMachine, "binding is left to afl-fuzz while a core is free") {
  add_process("100", "1");
  CHECK(assumptions().empty());
  add_process("101", "0");
  check_assumes("AFL_NO_AFFINITY", "every core");
}

}  // namespace
}  // namespace adarare::launch
