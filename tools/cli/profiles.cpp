#include "tools/launch/profiles/profiles.h"

#include "tools/cli/commands.h"

namespace adarare::cli {

int run_profiles(CLI::App& parser, const Words& words) {
  std::optional<std::string> profile;
  bool json = false;
  parser.add_option("PROFILE", profile, "A name or a path; without it, the one that would be used");
  parser.add_flag("--json", json, "Print JSON");
  parser.footer("Example:\n  AFL_ADARARE_ALPHA=1 adarare profiles no-a6");
  parse(parser, words);
  profiles::show_profiles(profile, json);
  return 0;
}

}  // namespace adarare::cli
