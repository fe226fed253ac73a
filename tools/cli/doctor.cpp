#include "tools/launch/doctor/doctor.h"

#include "tools/cli/commands.h"

namespace adarare::cli {

int run_doctor(CLI::App& parser, const Words& words) {
  bool json = false;
  parser.add_flag("--json", json, "Print JSON");
  parser.footer(
      "The exit status is 1 if there is a problem.\n\n"
      "Example:\n  AFL_PATH=~/AFLplusplus adarare doctor");
  parse(parser, words);
  return doctor::show_diagnosis(json) ? 0 : 1;
}

}  // namespace adarare::cli
