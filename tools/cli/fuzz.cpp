#include <optional>
#include <utility>

#include "libadarare/config/table.h"
#include "tools/cli/commands.h"
#include "tools/launch/launch.h"

namespace adarare::cli {
namespace {

constexpr const char* kFuzzHelp =
    R"(Every other argument goes to afl-fuzz, which is looked for in AFL_PATH and then on PATH.
`afl-fuzz -h` lists its options.

Example:
  adarare fuzz -i seeds -o out -- ./target @@

The controller logs each decision in out/default/.adarare_bandit.csv.

Settings are environment variables, and beat the profile:

)";

}  // namespace

int run_fuzz(CLI::App& parser, const Words& words) {
  std::optional<std::string> profile;
  parser.add_option("--profile", profile, "A profile's name, or the path of a file of settings")
      ->type_name("NAME");
  // Some releases of CLI11 re-wrap a footer, which would ruin the table of settings.
  const std::string options = parser.help();
  parser.formatter_fn([options](const CLI::App*, const std::string&, CLI::AppFormatMode) {
    return options + kFuzzHelp + config::settings_help(config::Scope::kController);
  });

  // CLI11 sees only our own options: it would regroup afl-fuzz's, and drop the `--`.
  afl::FuzzArguments arguments = afl::split_fuzz_arguments(words);
  parse(parser, arguments.own);
  if (arguments.afl.empty()) throw CLI::RequiredError("-i SEEDS -o OUT -- TARGET");
  launch::become_afl_fuzz(std::move(arguments), profile);
}

}  // namespace adarare::cli
