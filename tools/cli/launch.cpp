// The subcommands of tools/build/, and the small ones of tools/launch/.
#include <optional>

#include "tools/build/build.h"
#include "tools/cli/commands.h"
#include "tools/launch/doctor/doctor.h"
#include "tools/launch/profiles/profiles.h"

namespace adarare::cli {
namespace {

constexpr const char* kBuildHelp = R"(
After -- comes the build script, with any arguments. It runs once for each family, in a copy of the
sources, with CC, CXX, CFLAGS, CXXFLAGS, LIB_FUZZING_ENGINE, SRC, WORK and OUT set as in OSS-Fuzz.

Example:
  adarare build -o bin -- ./build.sh

bin/TARGET is then the context family, and bin/FAMILY/TARGET each of the others:
plain, cmplog, laf, asan, ubsan, libfuzzer, coverage, and honggfuzz if hfuzz-clang is on PATH.
`--families msan` adds one with MemorySanitizer.)";

}  // namespace

int run_build(CLI::App& parser, const Words& words) {
  build::Job job;
  std::string bin = job.bin;
  std::string source = job.source;
  parser.add_option("-o,--output", bin, "Where the builds go (default: bin)")->type_name("DIR");
  parser.add_option("--src", source, "The folder to copy as $SRC (default: the current one)")
      ->type_name("DIR")
      ->envname("SRC");
  parser.add_option("--families", job.families, "Build only these (default: all but msan)")
      ->type_name("A,B")
      ->delimiter(',')
      ->allow_extra_args(false);
  parser.add_option("script", job.command, "The build script")->type_name("COMMAND");
  parser.footer(kBuildHelp);

  parse_with_command(parser, words, job.command);
  if (job.command.empty()) throw CLI::RequiredError("-- SCRIPT");
  job.bin = bin;
  job.source = source;
  return build::build_families(job);
}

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
