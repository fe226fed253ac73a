#include "libadarare/afl/programs/command_line.h"
#include "libadarare/support/text.h"
#include "tests/harness/catch.h"
#include "tests/harness/scratch_folder.h"
#include "tools/launch/mutator_list.h"

namespace adarare::launch {
namespace {

using Words = std::vector<std::string>;

Words words_of(std::string_view line) {
  const auto pieces = split(line, ' ');
  return {pieces.begin(), pieces.end()};
}

TEST_CASE("our options are taken only from before the target") {
  const auto [line, own, afl] = GENERATE(table<std::string, std::string, std::string>({
      {"-i - --profile p -o out -- t --profile q", "--profile p", "-i - -o out -- t --profile q"},
      {"--profile=p -D t --profile q -h", "--profile=p", "-D t --profile q -h"},
      {"-T --profile -h", "-h", "-T --profile"},
      {"-i in --profile -- t", "--profile", "-i in -- t"},
      {"-j 5 -J --profile p -- t", "--profile p", "-j 5 -J -- t"},
      {"-L --profile p -L -- t", "--profile p", "-L -L -- t"},
      {"--help -x", "--help", "-x"},
  }));
  const afl::FuzzArguments arguments = afl::split_fuzz_arguments(words_of(line));
  CHECK(arguments.own == words_of(own));
  CHECK(arguments.afl == words_of(afl));
}

TEST_CASE("an option's value is found and replaced however it is attached") {
  afl::FuzzArguments arguments =
      afl::split_fuzz_arguments(words_of("-x a -xb -Dxc -Dx d -L -1 -- t -x e"));
  std::string found;
  for (const afl::OptionValue& option : arguments.values) {
    found += option.letter + arguments.value(option) + ' ';
    if (option.letter == 'x') arguments.set_value(option, "NEW");
  }
  CHECK(found == "xa xb xc xd L-1 ");
  CHECK(arguments.afl == words_of("-x NEW -xNEW -DxNEW -Dx NEW -L -1 -- t -x e"));
}

TEST_CASE("the library comes first and once among the mutators") {
  const std::string library = "/lib/libadarare.so";
  CHECK(mutator_list(library, "") == library);
  CHECK(mutator_list(library, library) == library);
  CHECK(mutator_list(library, "a.so:b.so,c.so") == library + ";a.so;b.so;c.so");
  CHECK(mutator_list(library, ";a.so;;/other/libadarare.so;") == library + ";a.so");
}

TEST_CASE("a library whose path has a separator is reached another way") {
  const testing::ScratchFolder folder;
  const auto library = folder.write("a,b:c;d/libadarare.so", "");
  const std::string list = mutator_list(library, "x.so;" + library.string() + ";y.so");
  const auto entries = split(list, ';');
  REQUIRE(entries.size() == 3);
  CHECK(list.find_first_of(",:") == std::string::npos);
  CHECK(std::filesystem::equivalent(entries[0], library));
  CHECK(list.ends_with(";x.so;y.so"));
}

}  // namespace
}  // namespace adarare::launch
