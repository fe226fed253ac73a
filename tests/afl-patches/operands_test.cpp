#include <string_view>
#include <utility>

#include "tests/harness/catch.h"

extern "C" {
#include "afl-patches/glue/adarare_operands.h"
}

namespace adarare {
namespace {

using Closeness = std::pair<uint32_t, uint64_t>;  // matched bytes, distance

Closeness of_integers(adarare_integer left, adarare_integer right, uint32_t width) {
  adarare_comparison site = adarare_unreached_site(0);
  adarare_measure_integers(&site, left, right, width);
  return {site.matched_bytes, site.distance};
}

Closeness of_bytes(std::string_view left, std::string_view right) {
  adarare_comparison site = adarare_unreached_site(0);
  adarare_measure_bytes(&site, reinterpret_cast<const uint8_t*>(left.data()), left.size(),
                        reinterpret_cast<const uint8_t*>(right.data()), right.size());
  return {site.matched_bytes, site.distance};
}

TEST_CASE("integers are compared within their width") {
  CHECK(of_integers({0x11223344}, {0x11223340}, 4) == Closeness{3, 4});
  CHECK(of_integers({0x11223340}, {0x11223344}, 4) == Closeness{3, 4});
  CHECK(of_integers({0xaa0102, 5}, {0xbb0102, 6}, 2) == Closeness{2, 0});
  CHECK(of_integers({0}, {UINT64_MAX}, 8) == Closeness{0, UINT64_MAX});
  CHECK(of_integers({UINT64_MAX, 0}, {1, 1}, 16) == Closeness{7, 2});
  CHECK(of_integers({0, 2}, {0, 0}, 32) == Closeness{15, UINT64_MAX});
}

TEST_CASE("a string gets no closer by being short") {
  CHECK(of_bytes("magic", "magic") == Closeness{5, 0});
  CHECK(of_bytes("mafia", "magic") == Closeness{3, 3});
  CHECK(of_bytes("", "ab") == Closeness{0, 'a' + 'b'});
  CHECK(of_bytes({"a\0", 2}, "a") == Closeness{1, 0});
}

TEST_CASE("a site keeps its best of each measure") {
  adarare_comparison site = adarare_unreached_site(77);
  adarare_measure_integers(&site, {0x00ff}, {0x0100}, 2);
  adarare_measure_integers(&site, {0x7f00}, {0x0100}, 2);
  adarare_measure_integers(&site, {0x2222}, {0x0100}, 2);
  CHECK(site.site == 77);
  CHECK(Closeness{site.matched_bytes, site.distance} == Closeness{1, 1});
}

}  // namespace
}  // namespace adarare
