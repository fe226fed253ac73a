#include "libadarare/support/text.h"

#include "tests/harness/catch.h"

namespace adarare {
namespace {

using namespace std::string_view_literals;

TEST_CASE("lines read the same under every line ending") {
  const std::vector<std::string_view> expected = {"a", "", "b"};
  for (const auto* text : {"a\n\nb\n", "a\r\n\r\nb\r\n", "a\r\rb\r", "a\n\nb"}) {
    CHECK(split_lines(text) == expected);
  }
}

TEST_CASE("a byte-order mark selects the encoding and is dropped") {
  CHECK(decode_text("\xef\xbb\xbfx=\xc3\xa9") == "x=\xc3\xa9");
  CHECK(decode_text("\xff\xfex\0=\0\xe9\0"sv) == "x=\xc3\xa9");
  CHECK(decode_text("\xfe\xff\0x\0=\0\xe9"sv) == "x=\xc3\xa9");
  CHECK_THROWS_WITH(decode_text("\xff\xfex"), ContainsSubstring("save it as UTF-8"));
}

TEST_CASE("a number is the whole text and fits its type") {
  CHECK(parse_number<double>("0.25") == 0.25);
  CHECK_FALSE(parse_number<double>("0,25"));
  CHECK_FALSE(parse_number<int>(""));
  CHECK_FALSE(parse_number<unsigned>("-1"));
  CHECK_FALSE(parse_number<uint8_t>("256"));
}

}  // namespace
}  // namespace adarare
