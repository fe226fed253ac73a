#include "llvm-passes/points-to/shared_sets.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <random>
#include <set>

#include "tests/harness/catch.h"

namespace adarare::points_to {
namespace {

using Members = std::vector<uint32_t>;

Members members_of(const SharedSets& sets, SetId set) {
  Members members;
  sets.for_each(set, [&](uint32_t member) { members.push_back(member); });
  return members;
}

TEST_CASE("shared sets agree with sorted lists, and equal sets have one id") {
  Budget budget(UINT64_MAX, UINT64_MAX);
  SharedSets sets(budget);
  std::mt19937 random(1);
  std::vector<SetId> pool{kEmptySet};
  std::map<Members, SetId> ids;
  const auto check = [&](SetId set, const Members& expected) {
    REQUIRE(members_of(sets, set) == expected);
    REQUIRE(sets.size(set) == expected.size());
    REQUIRE(ids.emplace(expected, set).first->second == set);
    pool.push_back(set);
  };

  for (int round = 0; round < 600; ++round) {
    std::set<uint32_t> fresh;
    const uint32_t span = 1U << (3 + random() % 28);
    for (size_t n = random() % 20; n > 0; --n) fresh.insert(random() % span);
    const Members sorted(fresh.begin(), fresh.end());
    check(sets.make(sorted), sorted);

    const SetId a = pool[random() % pool.size()];
    const SetId b = pool[random() % pool.size()];
    const Members x = members_of(sets, a);
    const Members y = members_of(sets, b);
    Members both;
    std::set_union(x.begin(), x.end(), y.begin(), y.end(), std::back_inserter(both));
    check(sets.unite(a, b), both);
    Members only_x;
    std::set_difference(x.begin(), x.end(), y.begin(), y.end(), std::back_inserter(only_x));
    check(sets.subtract(a, b), only_x);

    const uint32_t count = 64U << (random() % 20);
    const uint32_t first = random() % 3 * count;
    Members within = x;
    std::erase_if(within, [&](uint32_t member) { return member - first >= count; });
    check(sets.slice(a, first, count), within);
  }
}

}  // namespace
}  // namespace adarare::points_to
