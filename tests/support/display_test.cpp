#include "libadarare/support/display.h"

#include "tests/harness/catch.h"

namespace adarare {

TEST_CASE("counts and durations are written for people") {
  CHECK(grouped_digits(999) == "999");
  CHECK(grouped_digits(1234567) == "1,234,567");
  CHECK(duration_text(-1) == "0 s");
  CHECK(duration_text(200.9) == "3 min 20 s");
  CHECK(duration_text(3659) == "1 h");
  CHECK(duration_text(53 * 3600) == "2 d 5 h");
}

TEST_CASE("only printable UTF-8 is shown as it is") {
  CHECK(printable("caf\xc3\xa9 \xe2\x82\xac \xf0\x9f\x90\x9b") ==
        "caf\xc3\xa9 \xe2\x82\xac \xf0\x9f\x90\x9b");
  CHECK(printable("\x1b[2J\n") == R"(\x1b[2J\x0a)");
  CHECK(printable("\xc2\x9b") == R"(\xc2\x9b)");
  CHECK(printable("\xff\xe0\x80\xaf\xed\xa0\x80\xe2\x82") ==
        R"(\xff\xe0\x80\xaf\xed\xa0\x80\xe2\x82)");
}

TEST_CASE("a word is quoted only as much as a shell needs") {
  CHECK(shell_word("out/id:0,sig:06") == "out/id:0,sig:06");
  CHECK(shell_word("") == "''");
  CHECK(shell_word("it's $HOME") == R"('it'\''s $HOME')");
  CHECK(shell_word("\xff'\\") == R"($'\xff\'\\')");
}

}  // namespace adarare
