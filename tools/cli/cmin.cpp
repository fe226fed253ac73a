#include "libadarare/support/error.h"
#include "tools/cli/commands.h"

namespace adarare::cli {

int run_cmin(CLI::App& parser, const Words& words) {
  parse(parser, words);
  throw Error("cmin is not built yet");
}

}  // namespace adarare::cli
