#include "libadarare/support/error.h"
#include "tools/cli/commands.h"

namespace adarare::cli {

int run_coverage(CLI::App& parser, const Words& words) {
  parse(parser, words);
  throw Error("coverage is not built yet");
}

}  // namespace adarare::cli
