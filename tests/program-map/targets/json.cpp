// A real C++ parser that reports bad input by throwing.
#include <unistd.h>

#include <nlohmann/json.hpp>

int main() {
  char text[256];
  const ssize_t size = read(0, text, sizeof text);
  if (size <= 0) return 0;
  try {
    return nlohmann::json::parse(text, text + size).at("a").size() > 100 ? 1 : 0;
  } catch (const nlohmann::json::parse_error& error) {
    return error.byte > sizeof text ? 1 : 0;
  } catch (const std::exception& error) {
    return *error.what() == 0 ? 1 : 0;
  }
}
