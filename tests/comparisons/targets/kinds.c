// One comparison of each kind. The first argument names it, and the second is its input.
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define CASE static __attribute__((noinline)) void

static volatile uint64_t number;
static volatile uint32_t bound = 77;
static const char* volatile text;

CASE integers(void) {
  if ((uint8_t)number == 0xa7) puts("8");
  if ((uint16_t)number == 0xbeef) puts("16");
  if (0xcafef00d != (uint32_t)number) puts("32");
  if (number == 0x1122334455667788) puts("64");
  if ((int32_t)number < -5000) puts("signed");
  if ((uint32_t)number > 123456) puts("unsigned");
  if ((uint32_t)number == bound) puts("variable");
}

CASE choice(void) {
  switch ((int32_t)number) {
    case -2:
      puts("minus two");
      break;
    case 70000:
      putchar('7');
      break;
    case 9:
      fflush(stdout);
      break;
  }
}

CASE calls(void) {
  if (memcmp("MA\0GIC", text, 6) == 0) puts("memcmp");
  if (strcmp(text, "keyword") == 0) puts("strcmp");
  if (strncmp(text, "prefixed", 4) == 0) puts("strncmp");
  if (strcasecmp(text, "AnyCase") == 0) puts("strcasecmp");
  if (strncasecmp(text, "SomeCase", 5) == 0) puts("strncasecmp");
  if (strstr(text, "needle")) puts("strstr");
  if (memmem(text, strlen(text), "pin", 3)) puts("memmem");
  if (strcmp(text, "0123456789abcdefghijklmnopqrstuvwxyz") == 0) puts("long");
}

// Leaves the input, without a terminator, just before a page that cannot be read.
CASE page_end(void) {
  const size_t page = sysconf(_SC_PAGESIZE);
  char* pages = mmap(0, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const size_t size = strlen(text);
  text = memcpy(pages + page - size, text, size);
  memcpy(pages + page, "Tail", 5);
  if (strcmp(text, "headTale") == 0) puts("across");
  mprotect(pages + page, page, PROT_NONE);
  if (strcmp(text, "other") == 0) puts("unterminated");
  if (strncmp(pages + page, text, number) == 0) puts("nothing");
  pages[page - 1] = 0;
  if (strcmp(text, "hea") == 0) puts("terminated");
}

static void* repeat(void* unused) {
  for (int i = 0; i < 300; ++i) {
    errno = 1234;
    if (number == 0x5eed5eed) puts("integer");
    if (strcmp(text, "again") == 0) puts("string");
    if (*(volatile int*)&errno != 1234) abort();
  }
  return unused;
}

CASE repeats(void) { repeat(0); }

CASE threads(void) {
  pthread_t others[4];
  for (int i = 0; i < 4; ++i) pthread_create(&others[i], 0, repeat, 0);
  for (int i = 0; i < 4; ++i) pthread_join(others[i], 0);
}

// Many values are in registers across the site.
CASE registers(void) {
  double real[4] = {number, number * 0.5, number * 0.25, number * 3.0};
  uint64_t a = number, b = number * 3, c = number * 5, d = number * 7, e = number * 11;
  for (int i = 0; i < 50; ++i) {
    if ((uint32_t)a == 0x600df00d) puts("rare");
    a += b ^ e, b += c >> 3, c ^= d << 1, d += e, e -= a;
    for (int lane = 0; lane < 4; ++lane) real[lane] = real[lane] * 0.75 + (a & 15);
  }
  printf("%lu %lu %lu %lu %lu %f\n", a, b, c, d, e, real[0] + real[1] + real[2] + real[3]);
}

int main(int count, char** words) {
  static void (*const cases[128])(void) = {
      ['i'] = integers, ['s'] = choice,  ['c'] = calls,    ['p'] = page_end,
      ['r'] = repeats,  ['t'] = threads, ['k'] = registers};
  text = words[count - 1];
  number = strtoull(text, 0, 0);
  cases[words[1][0] & 127]();
  return 0;
}
