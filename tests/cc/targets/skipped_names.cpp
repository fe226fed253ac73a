// Functions that AFL++ takes for its own or a sanitizer's, by their names. Each has one decision.
#include <cstdio>
#include <iostream>
#include <string>

#define DECIDES(index) \
  if (line[index] == 'x') std::puts(#index)

struct DebugLoc {};

extern "C" [[gnu::constructor]] void start() { std::setbuf(stdout, nullptr); }

[[gnu::noinline]] void parse(const std::string& line) { DECIDES(0); }
[[gnu::noinline]] void locate(const char* line, DebugLoc) { DECIDES(1); }
extern "C" [[gnu::noinline]] void lib__sanity(const char* line) { DECIDES(2); }
extern "C" [[gnu::noinline]] void discard_outputs(const char* line) { DECIDES(3); }
extern "C" [[gnu::noinline]] void restart(const char* line) { DECIDES(4); }

int main() {
  std::string line;
  std::cin >> line;
  parse(line);
  locate(line.c_str(), {});
  lib__sanity(line.c_str());
  discard_outputs(line.c_str());
  restart(line.c_str());
}
