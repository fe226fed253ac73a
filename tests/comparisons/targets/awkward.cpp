// Sites beside what makes a block hard to split.
#include <cstdio>
#include <cstdlib>

// Declared as if it could throw, so that a call of it is an invoke.
int compare(const char*, const char*) asm("strcmp");

struct Guard {
  int code;
  ~Guard() {
    if (code == 0x1111) std::puts("cleanup");
  }
};

[[gnu::noinline]] static void fail(int code) { throw code; }

[[gnu::noinline]] int forward(const char* left, const char* right) {
  [[clang::musttail]] return compare(left, right);
}

int main(int, char** words) {
  const int code = std::atoi(words[1]);
  try {
    const Guard guard{code};
    if (compare(words[1], "invoked") == 0) std::puts("invoked");
    if (forward(words[1], words[2]) == 0) std::puts("forwarded");
    fail(code);
  } catch (int thrown) {
    if (thrown == 0x2222) std::puts("caught");
  }
}
