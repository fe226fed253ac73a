#include "libadarare/binary/comparison_sites.h"
#include "libadarare/support/error.h"
#include "tests/harness/catch.h"

namespace adarare::binary {
namespace {

using namespace std::string_view_literals;

// Format 1 as it was released: a signed `<` with a constant, a switch, and a strcmp.
constexpr std::string_view kTable =
    "ADCM\1\0\0\0\1\2\3\4\5\6\7\x08\0\0\x0f\0\3\0\0\0"
    "\1\4\3"
    "\3\2\2\2\0\0\0\7\0\0\x80"
    "\5\0\0"sv;

TEST_CASE("a table of comparisons is read") {
  const ComparisonTable table = parse_comparison_table(kTable, "target");
  CHECK(table.key == 0x0807060504030201);
  CHECK(table.segment_size == 0xf0000);
  REQUIRE(table.sites.size() == 3);
  CHECK(table.sites[0].kind == ComparisonKind::kLess);
  CHECK(table.sites[0].width == 4);
  CHECK((table.sites[0].is_signed && table.sites[0].right_is_constant));
  CHECK(table.sites[1].cases == std::vector<uint64_t>{7, 0x8000});
  CHECK(table.sites[2].kind == ComparisonKind::kString);
  CHECK_FALSE(read_comparison_table("/proc/self/exe").has_value());
}

TEST_CASE("a library's sites and entries follow the program's, while there is room") {
  const ComparisonSite probe = {.role = SiteRole::kTable, .entries = 16};
  const ComparisonTable library = {.key = 9, .sites = {{}, probe}};
  ComparisonTable table = {
      .segment_size = sizeof(ComparisonLog) + 5, .sites = {{}, probe}, .has_gauges = true};
  REQUIRE(table.add_library(library));
  CHECK(table.own_tests() == 1);
  CHECK(table.libraries.at(0).first_site == 2);
  CHECK(table.sites.at(3).first_entry == 16);
  CHECK_FALSE(table.add_library(library));
  CHECK(table.sites.size() == 4);
  CHECK_FALSE(parse_comparison_table(kTable, "target").add_library(library));
}

TEST_CASE("a table of comparisons that is cut short or runs on is refused") {
  for (size_t size = 0; size < kTable.size(); ++size) {
    CHECK_THROWS_AS(parse_comparison_table(kTable.substr(0, size), "target"), Error);
  }
  CHECK_THROWS_AS(parse_comparison_table(std::string(kTable) + '\0', "target"), Error);
}

TEST_CASE("any change of a byte gives a sound table of comparisons or an Error") {
  size_t refused = 0;
  for (size_t change = 0; change < kTable.size() * 256; ++change) {
    std::string changed(kTable);
    changed[change / 256] = static_cast<char>(change);
    try {
      const ComparisonTable table = parse_comparison_table(changed, "target");
      REQUIRE(table.segment_size >= sizeof(ComparisonLog) + table.sites.size());
      for (const ComparisonSite& site : table.sites) REQUIRE(site.width <= 8);
    } catch (const Error&) {
      ++refused;
    }
  }
  CHECK(refused > 0);
}

}  // namespace
}  // namespace adarare::binary
