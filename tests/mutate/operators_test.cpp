#include "libadarare/mutate/operators.h"

#include <string>

#include "tests/harness/catch.h"
#include "tests/mutate/mutants.h"

namespace adarare::mutate {
namespace {

using namespace std::string_literals;

TEST_CASE("bit and byte operators change exactly one byte") {
  CHECK(mutants_of(flip_bit, {"\0"s}) ==
        Strings{"\x01", "\x02", "\x04", "\x08", "\x10", "\x20", "\x40", "\x80"});
  CHECK(mutants_of(invert_byte, {"\x0f\x01"}) == Strings{"\xf0\x01", "\x0f\xfe"});
  CHECK(mutants_of(step_byte, {"b\xff"}) == Strings{"a\xff", "c\xff", "b\xfe", "b\0"s});
  const Strings randomized = mutants_of(randomize_byte, {"a"});
  CHECK(randomized.size() == 255);
  CHECK(randomized.count("a") == 0);
}

TEST_CASE("arithmetic reaches 35 each way and carries in both byte orders") {
  check_mutants(mutants_of(add_to_byte, {"\x40"}), {"\x63", "\x1d"}, {"\x40", "\x64", "\x1c"});
  check_mutants(mutants_of(add_to_word, {"\x01\xff"}), {"\x02\0"s, "\xff\xfe"}, {"\x01\xff"});
  check_mutants(mutants_of(add_to_word, {std::string(8, '\xff')}),
                {std::string(8, '\0'), "\xff\0\0\0\0\xff\xff\xff"s}, {"\0\0\0\xff\xff\xff\xff"s});
}

TEST_CASE("boundary values come in every width and both byte orders") {
  check_mutants(mutants_of(set_boundary_byte, {"x"}),
                {"\0"s, "\x01", "\x64", "\x7f", "\x80", "\xff"}, {"x", "\x55"});
  check_mutants(mutants_of(set_boundary_word, {"xxxx"}),
                {"\x7f\xff\xff\xff", "\xff\xff\xff\x7f", "\x80\0\0\0"s, "\0\1\0\0"s, "x\x03\xe8x",
                 "xx\xff\x7f", "\xff\xff\x7f\xff", "\0\0\xff\xff"s},
                {"xxxx", "\0xxx"s, "\x12\x34xx"});
  CHECK(mutants_of(set_boundary_word, {"xxxxxxxx"}).count("\x80\0\0\0\0\0\0\0"s) == 1);
}

TEST_CASE("block operators make every mutant of their kind and no other") {
  CHECK(mutants_of(erase_block, {"abc"}) == Strings{"bc", "ac", "ab", "a", "c"});
  CHECK(mutants_of(overwrite_with_copy, {"abc"}) ==
        Strings{"aac", "aba", "bbc", "abb", "cbc", "acc", "aab", "bcc"});
  CHECK(mutants_of(swap_blocks, {"abcd"}) ==
        Strings{"bacd", "cbad", "dbca", "acbd", "adcb", "abdc", "cdab"});

  const std::string input = "abcde";
  Strings copies;
  for (size_t from = 0; from < input.size(); ++from) {
    for (size_t length = 1; length <= input.size(); ++length) {
      for (size_t to = 0; to <= input.size(); ++to) {
        copies.insert(std::string(input).insert(to, input, from, length));
      }
    }
  }
  CHECK(mutants_of(insert_copy, {input}) == copies);
}

TEST_CASE("runs repeat one byte") {
  check_mutants(mutants_of(insert_byte, {"ab"}), {"!ab", "a!b", "ab!"}, {"ab", "a!!b"});
  check_mutants(mutants_of(insert_run, {"ab", 5}), {"a!!!b", "abbbb"}, {"a!?b", "a!!!!b"});
  check_mutants(mutants_of(overwrite_with_run, {"abc"}), {"a!!", "ccc"}, {"!!!", "a!?"});
}

TEST_CASE("splices take their bytes from the donor") {
  CHECK(mutants_of(insert_from_donor, {"a", 64, "XY"}) ==
        Strings{"Xa", "aX", "Ya", "aY", "XYa", "aXY"});
  CHECK(mutants_of(overwrite_from_donor, {"ab", 64, "XYZ"}) ==
        Strings{"Xb", "Yb", "Zb", "aX", "aY", "aZ", "XY", "YZ"});
  CHECK(mutants_of(take_donor_tail, {"abc", 4, "VWXYZ"}) == Strings{"aWXY", "abXY"});
  CHECK(mutants_of(take_donor_tail, {"abcde", 64, "XY"}) == Strings{"aY"});
}

TEST_CASE("a decimal number is changed as a whole") {
  check_mutants(mutants_of(change_number, {"n=999;"}),
                {"n=1000;", "n=998;", "n=1998;", "n=499;", "n=-999;", "n=0;", "n=4294967296;"},
                {"n=;", "n=9100;", "n=999"});
  check_mutants(mutants_of(change_number, {"-70001"}), {"70001", "-70000"}, {"--70001"});
  check_mutants(mutants_of(change_number, {"9", 1}), {"8"}, {"10"});
  check_mutants(mutants_of(insert_number, {"[]"}), {"[-1]", "[9223372036854775807]"}, {"[]"});
  CHECK(mutants_of(change_number, {"none"}).empty());
}

TEST_CASE("tokens are written whole or not at all") {
  CHECK(mutants_of(insert_token, {"ab", 4, "", "IF"}) == Strings{"IFab", "aIFb", "abIF"});
  CHECK(mutants_of(insert_token, {"ab", 3, "", "IF"}).empty());
  CHECK(mutants_of(overwrite_with_token, {"abc", 3, "", "IF"}) == Strings{"IFc", "aIF"});
  CHECK(mutants_of(overwrite_with_token, {"a", 4, "", "ELSE"}) == Strings{"ELSE"});
  CHECK(mutants_of(overwrite_with_token, {"a", 3, "", "ELSE"}).empty());
  CHECK(mutants_of(insert_token, {"no tokens"}).empty());
}

TEST_CASE("no operator changes the size of a full one-byte input") {
  for (const Operator& entry : kPlainOperators) {
    CAPTURE(entry.name);
    for (const std::string& mutant : mutants_of(entry.apply, {"7", 1, "donor"})) {
      REQUIRE(mutant.size() == 1);
    }
  }
}

}  // namespace
}  // namespace adarare::mutate
