// A fuzzer's entry point, for the parser that the variable PARSER names.
#include <cstdlib>

#include "tests/parsers/harness/parsers.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* input, size_t size) {
  static const char* const name = std::getenv("PARSER");
  for (const adarare::testing::Parser& parser : adarare::testing::parsers()) {
    if (name == nullptr || parser.name != name) continue;
    parser.accepts({input, size});
    return 0;
  }
  std::abort();
}
