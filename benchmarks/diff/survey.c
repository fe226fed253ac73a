// Runs a harness on each file that is named, and prints "INPUT SITE VALUE" for each value that no
// earlier input gave that site. Once a site has had many, it prints only new maxima.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "planted.h"

enum { kMostSites = 1 << 14, kMostValues = 500, kSlots = 1021, kLargestInput = 1 << 20 };

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

static struct Site {
  int count;
  long long greatest;
  long long values[kSlots];
  char is_used[kSlots];
} * sites;
static int input;

void survey_value(int site, long long value) {
  struct Site* seen = &sites[site];
  if (seen->count < kMostValues) {
    size_t slot = (unsigned long long)value % kSlots;
    for (; seen->is_used[slot]; slot = (slot + 1) % kSlots) {
      if (seen->values[slot] == value) return;
    }
    seen->is_used[slot] = 1;
    seen->values[slot] = value;
  } else if (value <= seen->greatest) {
    return;
  }
  if (seen->count++ == 0 || value > seen->greatest) seen->greatest = value;
  dprintf(STDOUT_FILENO, "%d %d %lld\n", input, site, value);
}

int main(int count, char** files) {
  static uint8_t data[kLargestInput];
  sites = mmap(NULL, kMostSites * sizeof *sites, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
               -1, 0);
  if (sites == MAP_FAILED) return 1;
  for (input = 0; input + 1 < count; ++input) {
    if (fork() == 0) {
      alarm(5);
      FILE* file = fopen(files[input + 1], "rb");
      _exit(file == NULL || LLVMFuzzerTestOneInput(data, fread(data, 1, sizeof data, file)));
    }
    wait(NULL);
  }
  return 0;
}
