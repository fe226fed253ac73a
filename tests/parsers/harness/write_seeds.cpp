// Usage: write_parser_seeds FOLDER
// Writes each parser's seeds into FOLDER/NAME/.
#include <filesystem>
#include <fstream>

#include "tests/parsers/harness/parsers.h"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  for (const adarare::testing::Parser& parser : adarare::testing::parsers()) {
    const std::filesystem::path folder = std::filesystem::path(argv[1]) / parser.name;
    std::filesystem::create_directories(folder);
    int number = 0;
    for (const std::string& seed : parser.seeds()) {
      if (!(std::ofstream(folder / std::to_string(++number)) << seed << std::flush)) return 1;
    }
  }
}
