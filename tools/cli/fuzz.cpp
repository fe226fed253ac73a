#include <array>
#include <optional>
#include <utility>

#include "libadarare/config/table.h"
#include "libadarare/support/text.h"
#include "tools/cli/commands.h"
#include "tools/cli/routine.h"
#include "tools/launch/child.h"
#include "tools/launch/launch.h"

namespace adarare::cli {
namespace {

constexpr const char* kFuzzHelp =
    R"(After -- comes the target. @@ stands for the input's file; without it, the input is standard
input. Every short option goes to afl-fuzz, and `afl-fuzz -h` lists the others. It is looked for in
AFL_PATH and then on PATH.

Examples:
  adarare fuzz -i seeds -o out -- ./target @@
  adarare fuzz -o out -V 600 --fail-on-new-bug --sarif bugs.sarif -- ./harness
)";

constexpr const char* kSettingsHelp = R"(
The controller logs each decision in out/default/.adarare_bandit.csv.

Settings are environment variables, and beat the profile:

)";

// These are only for the help: CLI11 is never shown a short option.
void describe_afl_options(CLI::App& parser) {
  constexpr std::array<std::array<const char*, 3>, 8> kOptions = {{
      {"-i", "SEEDS", "Sample inputs, if you have any; - resumes"},
      {"-o", "OUT", "The output folder"},
      {"-x", "FILE", "A dictionary; may be repeated (default: TARGET.dict)"},
      {"-V", "SECONDS", "Stop after this long"},
      {"-t", "MS", "The time limit of one execution"},
      {"-m", "MB", "The target's limit of address space (default: none)"},
      {"-M", "NAME", "Be the main one of several instances that share OUT"},
      {"-S", "NAME", "Be one of the others"},
  }};
  for (const auto& [name, value, meaning] : kOptions) {
    parser.add_option(name)->description(meaning)->type_name(value);
  }
}

void set_fuzz_help(CLI::App& parser) {
  parser.set_help_all_flag("--help-all", "Print this, and the variables that tune the search");
  // Some releases of CLI11 re-wrap a footer, which would ruin the table of settings.
  const std::string options = parser.help();
  parser.formatter_fn([options](const CLI::App*, const std::string&, CLI::AppFormatMode mode) {
    std::string usual = options + kFuzzHelp;
    if (mode != CLI::AppFormatMode::All) return usual;
    return usual + kSettingsHelp + config::settings_help(config::Scope::kController);
  });
}

// afl-fuzz is left to refuse a malformed value.
harness::Request request_from(const afl::FuzzArguments& arguments) {
  harness::Request request{
      .target = {arguments.afl.begin() + static_cast<ptrdiff_t>(arguments.target),
                 arguments.afl.end()},
      .seeds = arguments.value_of('i').value_or(""),
      .out = arguments.value_of('o').value_or(""),
      .has_max_len = arguments.value_of('G').has_value(),
      .can_limit_memory = false};
  if (request.target.empty() || request.out.empty()) throw CLI::RequiredError("-o OUT -- TARGET");
  // Of another instance's folder, afl-fuzz takes only the queue.
  std::error_code absent;
  if (!request.seeds.empty() && std::filesystem::is_directory(request.seeds + "/queue", absent)) {
    request.seeds += "/queue";
  }
  for (const afl::OptionValue& option : arguments.values) {
    if (option.letter == 'x') request.dictionaries.push_back(arguments.value(option));
  }
  if (const auto timeout = arguments.value_of('t')) {
    request.timeout_ms = parse_number<int64_t>(trim(timeout->substr(0, timeout->find('+'))));
  }
  return request;
}

}  // namespace

int run_fuzz(CLI::App& parser, const Words& words) {
  std::optional<std::string> profile;
  RoutineOptions routine;
  describe_afl_options(parser);
  parser.add_option("--profile", profile, "A profile's name, or the path of a file of settings")
      ->type_name("NAME");
  add_routine_options(parser, routine);
  set_fuzz_help(parser);

  // CLI11 sees only our own options: it would regroup afl-fuzz's, and drop the `--`.
  afl::FuzzArguments arguments = afl::split_fuzz_arguments(words);
  parse(parser, arguments.own);
  if (arguments.afl.empty()) throw CLI::RequiredError("-o OUT -- TARGET");
  if (!routine.has_sequel()) launch::become_afl_fuzz(std::move(arguments), profile);

  const harness::Request request = request_from(arguments);
  routine.gate.afl = arguments;
  return run_routine(routine, request.out, {request}, [&](const Requests&) {
    return launch::run_as_child([&] { launch::become_afl_fuzz(arguments, profile); });
  });
}

}  // namespace adarare::cli
