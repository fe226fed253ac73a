#include "tools/ensemble/cores.h"

#include "tests/harness/catch.h"

namespace adarare::ensemble {
namespace {

TEST_CASE("a container's quota is rounded up to whole cores") {
  CHECK(cores_in_quota("250000 100000\n") == size_t{3});
  CHECK(cores_in_quota("100000 100000\n") == size_t{1});
  CHECK_FALSE(cores_in_quota("max 100000\n"));
  CHECK_FALSE(cores_in_quota(""));
}

TEST_CASE("idle cores are preferred") {
  const char* before = "cpu  0 0 0 0\ncpu0 1 1 1 900 1\ncpu1 1 1 1 10 1\ncpu10 1 1 1 50 1\n";
  const char* after = "cpu  0 0 0 99\ncpu0 21 1 1 900 1\ncpu1 1 1 1 30 1\ncpu10 9 1 1 62 1\n";
  CHECK(idlest_first({0, 1, 10}, before, after) == std::vector{1, 10, 0});
  CHECK(idlest_first({0, 1, 10}, "", "") == std::vector{0, 1, 10});
}

}  // namespace
}  // namespace adarare::ensemble
