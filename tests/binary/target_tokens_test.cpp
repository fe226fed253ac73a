#include "libadarare/binary/target_tokens.h"

#include <sys/stat.h>

#include "libadarare/binary/elf_section.h"
#include "libadarare/support/error.h"
#include "tests/harness/catch.h"
#include "tests/harness/scratch_folder.h"

namespace adarare::binary {
namespace {

using namespace std::string_literals;
using Tokens = std::vector<std::string>;

// Format 1 as it was released, in this very program.
#ifdef __clang__
// Its ASan would pad the section.
[[clang::no_sanitize("address")]]
#endif
[[gnu::used, gnu::retain, gnu::section(".adarare.tokens")]] const char kOwnTokens[] = {
    'A', 'D', 'T', 'K', 1, 0, 0, 0, 2, 0, 0, 0, 3, 'G', 'I', 'F', 2, 0, '\n'};

std::string refusal_of(const std::string& section) {
  try {
    parse_target_tokens(section, "target");
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

TEST_CASE("tokens are read from a program's section") {
  CHECK(read_target_tokens("/proc/self/exe") == Tokens{"\0\n"s, "GIF"});
}

TEST_CASE("other files have no tokens") {
  const testing::ScratchFolder folder;
  REQUIRE(mkfifo((folder.path() / "pipe").c_str(), 0600) == 0);
  CHECK(read_target_tokens("/bin/sh").empty());
  CHECK(read_target_tokens(folder.write("script", "#!/bin/sh\n")).empty());
  CHECK(read_target_tokens(folder.write("empty", "")).empty());
  CHECK(read_target_tokens(folder.write("cut", "\177ELF\2\1\1")).empty());
  CHECK(read_target_tokens(folder.path() / "pipe").empty());
  CHECK(read_target_tokens(folder.path()).empty());
  CHECK_FALSE(read_elf_section("/proc/self/exe", ".adarare"));
  CHECK_THROWS_AS(read_target_tokens(folder.path() / "absent"), Error);
}

TEST_CASE("joined records are merged") {
  const std::string section = "ADTK\1\0\0\0\2\0\0\0\1z\1y"s + "ADTK\1\0\0\0\2\0\0\0\1z\1x"s;
  CHECK(parse_target_tokens(section, "target") == Tokens{"x", "y", "z"});
}

TEST_CASE("a damaged token section is refused") {
  const std::string header = "ADTK\1\0\0\0\1\0\0\0"s;
  const std::string whole = header + "\x80" + std::string(128, 'x');
  CHECK(refusal_of(whole).empty());

  Tokens damaged = {header + '\0', header + "\x81" + std::string(129, 'x'), whole + "x",
                    "ADTX\1\0\0\0\0\0\0\0"s, "ADTK\0\0\0\0\0\0\0\0"s};
  for (size_t size = 1; size < whole.size(); ++size) damaged.push_back(whole.substr(0, size));
  for (const std::string& section : damaged) {
    CHECK(refusal_of(section).find("of target is damaged") != std::string::npos);
  }
}

TEST_CASE("a newer token section asks for an upgrade") {
  CHECK(refusal_of("ADTK\2\0\0\0"s).find("Upgrade") != std::string::npos);
}

}  // namespace
}  // namespace adarare::binary
