// Gates that a short campaign cannot open, a function with two callers, and an easy crash.
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

static volatile int sink;

// The tests look for the comments at the ends of lines.
#define STEP(n) \
  if (text[n] == (n)) sink = (n)
#define STEPS(n) \
  STEP(n);       \
  STEP((n) + 1); \
  STEP((n) + 2); \
  STEP((n) + 3)

static void vault(const char* text) {
  STEPS(0);  // never
  STEPS(4);
  STEPS(8);
}

static void cellar(const char* text) { STEPS(0); }

void shared(const char* text) { STEP(1); }

static uint64_t digest(const char* text) {
  uint64_t hash = 0;
  for (int i = 0; i < 16; ++i) hash = (hash + text[i] + 1) * 0x9e3779b97f4a7c15;  // always
  return hash;
}

#ifdef ODD_NAMES
static void odd(const char* text) __asm__("</script><img src=x onerror=alert(1)>&amp;'");
#endif
static void odd(const char* text) { STEP(2); }

int main(int argc, char** argv) {
  static char text[16];
  static char other[16];
  if (getenv("WITNESS")) close(creat(getenv("WITNESS"), 0600));
  if (argc < 2 || read(open(argv[1], O_RDONLY), text, sizeof text) < 1) return 0;
  shared(text);
  shared(other);
  odd(text);
  const uint64_t hash = digest(text);
  if (hash == 1) vault(text);
  if (hash == 2) vault(other);
  if (hash == 3) cellar(text);
  if (hash == 4) {
    for (int i = 0; i < text[0]; ++i) {
      STEP(5);
      STEP(6);
    }
  }
  if (text[0] & 0x80) abort();  // crash
  return 0;
}
