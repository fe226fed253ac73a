// Parses one document with toml++ (Debian's libtomlplusplus-dev), and prints it again in each
// format. Build it with -std=c++17, and afl_main.c or -fsanitize=fuzzer.
#include <toml++/toml.h>

#include <cstddef>
#include <cstdint>
#include <sstream>
#include <string_view>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::ostringstream printed;
  try {
    const toml::table table =
        toml::parse(std::string_view(reinterpret_cast<const char*>(data), size));
    printed << table << toml::json_formatter(table) << toml::yaml_formatter(table);
  } catch (const toml::parse_error& error) {
    printed << error;
  }
  return 0;
}
