// The contract between the host's glue and a library, with both compiled as C.
#include <dlfcn.h>

#include <cstddef>
#include <cstdlib>
#include <string>
#include <vector>

#include "libadarare/support/files.h"
#include "tests/harness/catch.h"
#include "tests/harness/scratch_folder.h"

extern "C" {
#include "afl-patches/glue/adarare_library.h"
#include "afl-patches/glue/adarare_settings.h"
}

namespace adarare {
namespace {

// Loads builds of targets/recorder.c as afl-fuzz would, and offers each the interface.
class TestHost {
 public:
  TestHost() { set("RECORDER_LOG", folder_.path() / "log"); }
  ~TestHost() {
    unload();
    for (const char* name : names_) unsetenv(name);
  }

  void set(const char* name, const std::string& value) {
    setenv(name, value.c_str(), 1);
    names_.push_back(name);
  }

  bool load(const std::string& name) {
    void* handle = dlopen((RECORDER_FOLDER "/lib" + name + ".so").c_str(), RTLD_NOW);
    REQUIRE(handle != nullptr);
    void* data =
        reinterpret_cast<void* (*)(void*, unsigned)>(dlsym(handle, "afl_custom_init"))(nullptr, 0);
    mutators.push_back({handle, data});
    return adarare_offer(&library, handle, data, &host, error, sizeof error);
  }

  std::string calls() {
    unload();
    return read_file(folder_.path() / "log", 4096);
  }

  struct Mutator {
    void* handle;
    void* data;
  };
  std::vector<Mutator> mutators;
  adarare_host host{ADARARE_HOOKS_VERSION};
  adarare_library library{};
  char error[160] = "";

 private:
  void unload() {
    for (const auto [handle, data] : mutators) {
      reinterpret_cast<void (*)(void*)>(dlsym(handle, "afl_custom_deinit"))(data);
      dlclose(handle);
    }
    mutators.clear();
  }

  testing::ScratchFolder folder_;
  std::vector<const char*> names_;
};

constexpr adarare_seed kLeftSeed{"id:000000,orig:left", ADARARE_SEED_FAVORED | ADARARE_SEED_FUZZED};

TEST_CASE_METHOD(TestHost, "every callback of a library that accepts is found and called") {
  set("RECORDER_WEIGHT", "2.5");
  set("RECORDER_ENERGY", "0.25");
  set("RECORDER_STEPS", "9");
  set("RECORDER_SHARE", "0.45");
  set("RECORDER_STATUS", "A6>A3");
  set("RECORDER_EXECUTIONS", "5000000000");
  REQUIRE(load("recorder"));
  REQUIRE(library.attached);

  const uint8_t map[] = {0, 7, 0, 1};
  const adarare_run run{map, 4, ADARARE_RUN_CRASHED};
  library.run(library.data, &run);
  const adarare_comparison site{65535, 3, uint64_t{1} << 40};
  library.comparisons(library.data, &site, 1);
  CHECK(adarare_ask_weight(&library, &kLeftSeed) == 2.5);
  CHECK(adarare_ask_energy(&library, &kLeftSeed) == 0.25);
  const adarare_havoc plan = adarare_ask_plan(&library, 4);
  CHECK(plan.steps == 9);
  CHECK(plan.token_share == 0.45);
  CHECK(std::string(adarare_ask_status(&library).text) == "A6>A3");
  CHECK(adarare_ask_executions(&library) == 5'000'000'000);
  CHECK(calls() ==
        "attach 2\nrun 2 2\ncomparisons 1\nsite 65535 3 1099511627776\nweight 3 1\nenergy 3 1\n"
        "havoc 4 -1\n");
}

TEST_CASE_METHOD(TestHost, "a library may choose an older version than the host but not a newer") {
  host.version = 1;
  set("RECORDER_VERSION", "2");
  CHECK_FALSE(load("recorder"));
  CHECK_FALSE(library.attached);
  CHECK_THAT(error, ContainsSubstring("version 2") && ContainsSubstring("up to version 1"));

  host.version = 3;
  CHECK(load("recorder"));
  CHECK(library.attached);
}

TEST_CASE_METHOD(TestHost, "a library that accepts but lacks a callback is refused by its name") {
  CHECK_FALSE(load("recorder_without_status"));
  CHECK_FALSE(library.attached);
  CHECK_THAT(error, ContainsSubstring("afl_custom_adarare_status"));
}

TEST_CASE_METHOD(TestHost, "only version 2 needs the callback for executions") {
  CHECK_FALSE(load("recorder_without_executions"));
  CHECK_THAT(error, ContainsSubstring("afl_custom_adarare_executions"));

  set("RECORDER_VERSION", "1");
  REQUIRE(load("recorder_without_executions"));
  REQUIRE(library.attached);
  CHECK(adarare_ask_executions(&library) == 0);
}

TEST_CASE_METHOD(TestHost, "a library that chose version 1 is not asked for its executions") {
  set("RECORDER_VERSION", "1");
  set("RECORDER_EXECUTIONS", "7");
  REQUIRE(load("recorder"));
  CHECK(adarare_ask_executions(&library) == 0);
}

TEST_CASE_METHOD(TestHost, "the first library of a chain to accept is attached") {
  CHECK(adarare_offer(&library, nullptr, nullptr, &host, error, sizeof error));  // as for Python
  CHECK(load("recorder_without_attach"));
  set("RECORDER_VERSION", "0");
  CHECK(load("recorder_without_status"));  // one that declines need not export everything
  CHECK_FALSE(library.attached);

  set("RECORDER_VERSION", "1");
  CHECK(load("recorder"));
  CHECK(load("recorder"));
  CHECK(library.data == mutators[2].data);
  CHECK(calls() == "attach 2\nattach 2\n");
}

TEST_CASE_METHOD(TestHost, "answers out of range are made safe") {
  REQUIRE(load("recorder"));
  struct Case {
    const char* answer;
    double weight, energy;
  };
  for (const auto [answer, weight, energy] :
       {Case{"0", 1, 1}, {"-2", 1, 1}, {"nan", 1, 1}, {"inf", 1e9, 1024}, {"1e-20", 1e-9, 1e-20}}) {
    CAPTURE(answer);
    set("RECORDER_WEIGHT", answer);
    set("RECORDER_ENERGY", answer);
    CHECK(adarare_ask_weight(&library, &kLeftSeed) == weight);
    CHECK(adarare_ask_energy(&library, &kLeftSeed) == energy);
  }
  set("RECORDER_STEPS", "0");
  CHECK(adarare_ask_plan(&library, 4).steps == 1);
  CHECK(std::string(adarare_ask_status(&library).text).empty());
  set("RECORDER_STATUS", "A1 \"$`\\\n\x1b\xc3 and so on");
  CHECK(std::string(adarare_ask_status(&library).text) == "A1" + std::string(9, '?') + "and?");
}

TEST_CASE("a stage's length is rounded and neither vanishes nor overflows") {
  CHECK(adarare_scale_length(255, 1) == 255);
  CHECK(adarare_scale_length(12, 1.05) == 13);
  CHECK(adarare_scale_length(12, 1e-9) == 1);
  CHECK(adarare_scale_length(UINT32_MAX, 2) == UINT32_MAX);
}

TEST_CASE("only AdaRare's variables escape the check for mistyped names") {
  for (const char* ours : {"AFL_BANDIT=1", "AFL_BANDIT_WINDOW_MS=50", "AFL_ADARARE_TYPO="}) {
    CHECK(adarare_is_setting(ours));
  }
  for (const char* other : {"", "AFL_BAND=1", "AFL_ADARARE=1", "X=AFL_BANDIT"}) {
    CHECK_FALSE(adarare_is_setting(other));
  }
}

// Hosts and libraries are built apart, so these numbers can never change.
TEST_CASE("version 1 keeps its layout and flags") {
  using Sizes = std::vector<size_t>;
  constexpr size_t kWord = sizeof(void*);
  CHECK(Sizes{offsetof(adarare_totals, active), offsetof(adarare_totals, favored),
              offsetof(adarare_totals, havoc_execs), offsetof(adarare_totals, havoc_steps),
              offsetof(adarare_totals, token_steps),
              sizeof(adarare_totals)} == Sizes{8, 16, 24, 32, 40, 48});
  CHECK(Sizes{offsetof(adarare_host, context), offsetof(adarare_host, read_totals),
              offsetof(adarare_host, reweigh_queue),
              sizeof(adarare_host)} == Sizes{kWord, 2 * kWord, 3 * kWord, 4 * kWord});
  CHECK(Sizes{offsetof(adarare_run, map_size), offsetof(adarare_run, flags), sizeof(adarare_run)} ==
        Sizes{kWord, kWord + 4, kWord + 8});
  CHECK(Sizes{offsetof(adarare_seed, flags), sizeof(adarare_seed)} == Sizes{kWord, 2 * kWord});
  CHECK(Sizes{offsetof(adarare_havoc, token_share), sizeof(adarare_havoc)} ==
        Sizes{kWord, kWord + 8});
  CHECK(Sizes{offsetof(adarare_comparison, matched_bytes), offsetof(adarare_comparison, distance),
              sizeof(adarare_comparison)} == Sizes{4, 8, 16});
  CHECK(Sizes{ADARARE_RUN_TIMED_OUT, ADARARE_RUN_CRASHED, ADARARE_RUN_REPLAY} == Sizes{1, 2, 4});
  CHECK(Sizes{ADARARE_SEED_FAVORED, ADARARE_SEED_FUZZED, ADARARE_SEED_IN_ORDER} == Sizes{1, 2, 4});
}

}  // namespace
}  // namespace adarare
