#include <algorithm>
#include <string>

#include "libadarare/mutate/text_units.h"
#include "tests/harness/catch.h"
#include "tests/mutate/mutants.h"

namespace adarare::mutate {
namespace {

TEST_CASE("text is told from binary data in spite of some junk") {
  std::string script;
  while (script.size() < 5000) script += "let größe = f(1, '日本語日本語');\r\n\t";
  CHECK(looks_like_text(bytes_of(script)));
  CHECK(looks_like_text(bytes_of("a=1")));
  Random random(1);
  for (int junk = 0; junk < 250; ++junk) script[random.below(script.size())] = '\0';
  CHECK(looks_like_text(bytes_of(script)));

  for (char& byte : script) byte = static_cast<char>(random.next());
  CHECK_FALSE(looks_like_text(bytes_of(script)));
  CHECK_FALSE(looks_like_text(bytes_of(std::string(100, '\x80'))));
  CHECK_FALSE(looks_like_text(bytes_of("OggS" + std::string(20, '\0'))));
  CHECK_FALSE(looks_like_text({}));
}

TEST_CASE("tokens are words, numbers, strings, operators and brackets") {
  const std::string text = R"(a.b_2 >>= 1.5,("x\"y" 'z)";
  Strings tokens;
  for (size_t position = 0; position < text.size(); ++position) {
    tokens.insert(text_of(token_at(bytes_of(text), position).in(bytes_of(text))));
  }
  CHECK(tokens == Strings{"a", ".", "b_2", ">>=", "1.5", ",", "(", R"("x\"y")", "x", "\\", "\"",
                          "y", "'", "z"});
}

TEST_CASE("a group is balanced, closed by its own kind of bracket, and bounded") {
  const auto group = [](const std::string& text, size_t position) {
    return text_of(group_at(bytes_of(text), position).in(bytes_of(text)));
  };
  CHECK(group("f(a[1], b)", 0) == "(a[1], b)");
  CHECK(group("f(a[1], b)", 4) == "[1]");
  CHECK(group("f(a[1], b)", 7) == "(a[1], b)");
  CHECK(group("(a]", 0).empty());
  CHECK(group("a)", 0).empty());
  CHECK(group('(' + std::string(kMaxUnitSize, 'x') + ')', 0).empty());
}

TEST_CASE("tokens are replaced, inserted, removed and swapped whole") {
  check_mutants(mutants_of(replace_token_from_dictionary, {"foo+bar", 64, "", "if"}),
                {"if+bar", "foo+if", "foo if bar", "fooifbar"}, {"fif+bar", "foo+bar"});
  check_mutants(mutants_of(replace_token_from_text, {"foo=12", 64, "'s t' 3.5"}),
                {"foo=3.5", "foo='s t'", "foo=foo"}, {"foo=13.5", "foo=5", "foo=12"});
  check_mutants(mutants_of(insert_token_from_dictionary, {"ab(", 64, "", "new"}),
                {"new ab(", "newab(", "ab(new"}, {"anewb(", "a new b("});
  check_mutants(mutants_of(insert_token_from_text, {"ab", 64, "!="}), {"ab!=", "!=ab"},
                {"a!=b", "ab="});
  CHECK(mutants_of(erase_tokens, {"ab+cd"}) == Strings{"+cd", "abcd", "ab+", "cd", "ab"});
  check_mutants(mutants_of(repeat_tokens, {"ab.cd"}), {"ab.cd.cd", "ab ab.cd"}, {"abb.cd"});
  CHECK(mutants_of(swap_tokens, {"ab+cd"}) == Strings{"cd+ab"});
}

TEST_CASE("groups are replaced, reduced, wrapped and nested") {
  CHECK(mutants_of(replace_group, {"f(a)", 64, "[1,2]"}) == Strings{"f[1,2]", "f(1,2)"});
  check_mutants(mutants_of(replace_operand, {"x=12", 64, "g(3)"}), {"x=g(3)", "x=(3)"},
                {"x=g(", "xg(3)12"});
  CHECK(mutants_of(reduce_group, {"f(a)"}) == Strings{"f", "f()", "fa"});
  check_mutants(mutants_of(wrap_operand, {"ab=1"}), {"ab=[1]", "\"ab\"=1", "ab='''1'''"},
                {"a(b)=1", "ab(=)1"});
  CHECK(mutants_of(nest_group, {"[a,b]"}) == Strings{"[[a,b]]", "[[a,b],b]", "[a,[a,b]]"});
}

TEST_CASE("lines, statements and items move with their separators") {
  check_mutants(mutants_of(insert_clause, {"a;b;", 64, "f(x;y);"}), {"a;f(x;y);b;", "y;a;b;"},
                {"a;f(x;b;", "a;y);b;"});
  check_mutants(mutants_of(replace_clause, {"a=1\nb=2\n", 64, "c=[3]\n"}), {"a=1\nc=[3]\n"},
                {"a=1\nc=[\n"});
  check_mutants(mutants_of(repeat_clause, {"[a,b]"}), {"[a,a,b]", "[a,b,b]"}, {"[a,[a,b]"});
  CHECK(mutants_of(erase_clause, {"f(a,b);g"}) ==
        Strings{"f(b);g", "f(a);g", "f();g", "g", "f(a,b);"});
}

TEST_CASE("characters are written whole") {
  check_mutants(mutants_of(write_printable, {"é"}), {"#é", "é\n", "~"}, {"\xc3#", "#\xa9", "\x01"});
  const Strings escapes = mutants_of(write_escape, {"_"});
  check_mutants(escapes, {"_\\n", "\\\"_"}, {"\\999"});
  CHECK(
      std::ranges::any_of(escapes, [](auto& e) { return e.starts_with("\\u") && e.size() == 6; }));
  const Strings characters = mutants_of(write_utf8, {"a"});
  check_mutants(characters, {"\u0080", "a\u2028", "\uffff", "\U0010ffff"}, {});
  for (std::string character : characters) {
    std::erase(character, 'a');
    const uint8_t lead = character[0];
    const size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    const bool is_surrogate = character >= "\xed\xa0" && character < "\xee";
    if (character.size() != size || lead < 0xc2 || character > "\U0010ffff" || is_surrogate) {
      FAIL("invalid UTF-8: " << character);
    }
  }
}

}  // namespace
}  // namespace adarare::mutate
