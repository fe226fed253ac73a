// One of each thing that gets a probe, and of what needs none. The number is the first argument.
#include <stdlib.h>

#define APART __attribute__((noinline))

static const short kSquares[12] = {0, 1, 4, 9, 16, 25, 36, 49, 64, 81, 100, 121};
static volatile int cells[100];
static void* volatile kept;

static APART int read_table(long number) { return kSquares[number]; }
static APART void write_cell(long number) { cells[number] = 1; }
static APART void write_safely(unsigned long number) { cells[number % 64] = 1; }
static APART void allocate(long number) { kept = malloc(number); }

static APART void count_to(long number) {
#pragma clang loop unroll(disable)
  for (long i = 0; i < number; ++i) cells[0] = 2;
}

int main(int count, char** words) {
  const long number = words[count - 1][0] - '0';
  cells[1] = read_table(number);
  write_cell(number);
  write_safely(number);
  allocate(number);
  count_to(number);
  return 0;
}
