#include <string>
#include <vector>

#include "libadarare/mutate/dictionary_file.h"
#include "tests/harness/catch.h"
#include "tests/harness/scratch_folder.h"

namespace adarare::mutate {
namespace {

using namespace std::string_literals;
using Tokens = std::vector<std::string>;

struct Loaded {
  Tokens tokens;
  std::vector<std::string> warnings;
};

Loaded load_argument(const std::string& argument) {
  Dictionary dictionary;
  Loaded loaded{.warnings = load_dictionary(argument, dictionary)};
  for (size_t i = 0; i < dictionary.size(); ++i) loaded.tokens.emplace_back(dictionary[i]);
  return loaded;
}

Loaded load_text(std::string_view contents, const std::string& level = "") {
  const testing::ScratchFolder folder;
  return load_argument(folder.write("words.dict", contents).string() + level);
}

TEST_CASE("a dictionary ignores repeated, empty and over-long tokens") {
  Dictionary dictionary;
  for (const std::string& token : {"a"s, ""s, "a"s, std::string(129, 'x'), std::string(128, 'x')}) {
    dictionary.add(token);
  }
  REQUIRE(dictionary.size() == 2);
  CHECK(dictionary[0] == "a");
  CHECK(dictionary[1].size() == 128);
}

TEST_CASE("every form of line gives its token") {
  const Loaded loaded = load_text(R"(# comment
"bare"
  name_1 = "spaced out "

name[12]="indexed"
name"no sign"
"\x00\xfF\\\""
"inner " quote # and hash"
)");
  CHECK(loaded.tokens == Tokens{"bare", "spaced out ", "indexed", "no sign", "\0\xff\\\""s,
                                "inner \" quote # and hash"});
  CHECK(loaded.warnings.empty());
}

TEST_CASE("levels select lines") {
  const std::string text = "a=\"0\"\nb@1=\"1\"\n@2=\"2\"\nd@99999999999999999999999=\"far\"\n";
  CHECK(load_text(text).tokens == Tokens{"0"});
  CHECK(load_text(text, "@1").tokens == Tokens{"0", "1"});
  CHECK(load_text(text, "@7").tokens == Tokens{"0", "1", "2"});
}

TEST_CASE("a dictionary reads the same however it was saved") {
  const std::string text =
      GENERATE("\"a\"\r\n\"b\"\r\n"s, "\"a\"\r\"b\""s, "\t\"a\" \n\"b\"\t"s,
               "\xef\xbb\xbf\"a\"\n\"b\"\n"s, "\xff\xfe\"\0a\0\"\0\n\0\"\0b\0\"\0"s);
  const Loaded loaded = load_text(text);
  CHECK(loaded.tokens == Tokens{"a", "b"});
  CHECK(loaded.warnings.empty());
}

TEST_CASE("raw tabs and UTF-8 stay in a token") {
  CHECK(load_text("\"a\tb\"\n\"größe\"").tokens == Tokens{"a\tb", "größe"});
}

TEST_CASE("a bad line is named and the others load") {
  const auto [line, cause] = GENERATE(table<std::string, std::string>({
      {"word", "does not end with a quote"},
      {"\"a\" # why", "comments on lines of their own"},
      {"my-name=\"a\"", "no opening quote"},
      {"\"", "no opening quote"},
      {"name=\"\"", "empty"},
      {'"' + std::string(129, 'x') + '"', "longer than 128 bytes"},
  }));
  const Loaded loaded = load_text("\"before\"\n" + line + "\n\"after\"");
  CHECK(loaded.tokens == Tokens{"before", "after"});
  REQUIRE(loaded.warnings.size() == 1);
  CHECK_THAT(loaded.warnings[0], ContainsSubstring("words.dict:2: skipped"));
  CHECK_THAT(loaded.warnings[0], ContainsSubstring(cause));
}

TEST_CASE("a bad escape loses its backslash, as in afl-fuzz, with a warning") {
  const Loaded loaded = load_text("\"a\\nb\"\n\"\\x4\"\n\"\\x4g\"\n\"end\\\"");
  CHECK(loaded.tokens == Tokens{"anb", "x4", "x4g", "end"});
  REQUIRE(loaded.warnings.size() == 4);
  CHECK_THAT(loaded.warnings[3], ContainsSubstring("words.dict:4: dropped a backslash"));
}

TEST_CASE("a folder gives one raw token for each file") {
  const testing::ScratchFolder folder;
  folder.write("b", "\"raw\\x00\"\n");
  folder.write("a", "\xef\xbb\xbf");
  folder.write("empty", "");
  folder.write("large", std::string(129, 'x'));
  folder.write("below/c", "unseen");
  const Loaded loaded = load_argument(folder.path());
  CHECK(loaded.tokens == Tokens{"\xef\xbb\xbf", "\"raw\\x00\"\n"});
  REQUIRE(loaded.warnings.size() == 1);
  CHECK_THAT(loaded.warnings[0], ContainsSubstring("large: skipped"));
}

TEST_CASE("a dictionary that cannot be read is an error") {
  const testing::ScratchFolder folder;
  CHECK_THROWS_WITH(load_argument(folder.path() / "absent"), ContainsSubstring("absent: No such"));
  CHECK_THROWS_WITH(load_argument(folder.path().string() + "@1"), ContainsSubstring("no levels"));
  CHECK_THROWS_WITH(load_text("\"a\"", "@high"), ContainsSubstring("must be a level"));
  const auto large = folder.write("large", "");
  std::filesystem::resize_file(large, kMaxDictionaryFileSize + 1);
  CHECK_THROWS_WITH(load_argument(large), ContainsSubstring("limit of 16777216 bytes"));
}

TEST_CASE("only raw bytes in a value that is read hang an old afl-fuzz") {
  CHECK(line_that_hangs_old_afl("\"a\"\n\"b\tc\"\n", 0) == 2);
  CHECK(line_that_hangs_old_afl("\"é\"", 0) == 1);
  CHECK(line_that_hangs_old_afl("\"a\"\r\"b\"\r", 0) == 1);
  CHECK(line_that_hangs_old_afl("a@1=\"é\"", 1) == 1);
  CHECK_FALSE(line_that_hangs_old_afl("a@1=\"é\"", 0));
  CHECK_FALSE(line_that_hangs_old_afl("# \"é\"\n\ta\t=\t\"\\x09\"\r\né=\"é\"\n", 0));
}

}  // namespace
}  // namespace adarare::mutate
