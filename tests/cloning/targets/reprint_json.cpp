// Prints what nlohmann-json makes of each file. It brings templates, containers and exceptions.
#include <cstdio>
#include <nlohmann/json.hpp>

// NOLINTNEXTLINE(bugprone-exception-escape): any other exception should show as a crash
int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    std::FILE* file = std::fopen(argv[i], "rb");
    if (file == nullptr) return 1;
    try {
      std::puts(nlohmann::json::parse(file).dump().c_str());
    } catch (const nlohmann::json::exception& error) {
      std::printf("refused: %s\n", error.what());
    }
    std::fclose(file);
  }
  return 0;
}
