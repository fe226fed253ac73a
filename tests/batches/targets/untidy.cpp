// Correct as a program, with one bug, behind "boom". Each thing that it leaves behind would make a
// second run in the same process abort.
#include <fcntl.h>
#include <getopt.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

namespace {

void require(bool is_true) {
  if (!is_true) std::abort();
}

struct Once {
  Once() { require(!exists); }
  ~Once() { require(!is_gone), is_gone = true; }

  static inline volatile bool exists = false;
  static inline volatile bool is_gone = false;
};

void leave_a_mess() {
  static const Once once;
  Once::exists = true;
  thread_local int visits = 0;
  require(visits++ == 0);
  require(std::getenv("UNTIDY") == nullptr && setenv("UNTIDY", "1", 1) == 0);
  require(std::signal(SIGUSR1, SIG_IGN) == SIG_DFL);
  require(std::cout.good());
  std::cout.setstate(std::ios::failbit);
  require(open("/dev/null", O_RDONLY) < 16);
  static auto* const volatile heap = new std::vector<char>(1 << 18, 'x');
  require(heap->back() == 'x');
  heap->back() = 'y';
}

}  // namespace

int main(int argc, char** argv) {
  require(getopt(argc, argv, "v") == 'v');
  leave_a_mess();
  std::string word;
  std::ifstream(argv[optind]) >> word;
  if (word.size() < 4) std::exit(2);
  require(std::memcmp(word.data(), "boom", 4) != 0);
  return 0;
}
