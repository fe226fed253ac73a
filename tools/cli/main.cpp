#include <fmt/core.h>

#include <cstdio>
#include <exception>

#include "libadarare/support/installation.h"
#include "tools/cli/commands.h"

namespace adarare::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;

// Reached when the first word names no subcommand.
int run_overview(CLI::App& parser, const Words& words) {
  parser.set_version_flag("--version", fmt::format("adarare {}", product_version()));
  parser.footer("Run `adarare SUBCOMMAND --help` for its options and an example.");
  for (const Command& command : kCommands) parser.add_subcommand(command.name, command.summary);
  if (!words.empty() && !words[0].starts_with('-')) {
    fmt::print(stderr, "adarare: there is no subcommand '{}'\n\n", words[0]);
  } else {
    parse(parser, words);
  }
  fmt::print(stderr, "{}", parser.help());
  return kBadUsage;
}

// CLI11 2.6 would run the examples and tables of a footer together. Earlier ones have no switch.
void keep_footer_as_written(auto& formatter) {
  if constexpr (requires { formatter.enable_footer_formatting(false); }) {
    formatter.enable_footer_formatting(false);
  }
}

int run_command(const Command& command, const std::string& title, const Words& words) {
  CLI::App parser(command.summary, title);
  keep_footer_as_written(*parser.get_formatter());
  try {
    return command.run(parser, words);
  } catch (const CLI::ParseError& outcome) {
    return parser.exit(outcome) == 0 ? 0 : kBadUsage;
  }
}

int dispatch(const Words& words) {
  for (const Command& command : kCommands) {
    if (words.empty() || words[0] != command.name) continue;
    return run_command(command, "adarare " + words[0], Words(words.begin() + 1, words.end()));
  }
  return run_command({"", "Adaptive fuzzing on top of AFL++", run_overview}, "adarare", words);
}

}  // namespace
}  // namespace adarare::cli

int main(int argc, char** argv) {
  try {
    return adarare::cli::dispatch({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "adarare: %s\n", error.what());
    return adarare::cli::kFailure;
  }
}
