#define _GNU_SOURCE
#include "tally.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* These match lineages.py. */
enum { kLineages = 16 };
static const char kToken[] = "\xc0\xffTOKEN";
static uint32_t marker(int lineage) { return 0x9e3779b1u * (lineage + 1); }

static struct Counts {
  uint64_t inputs, with_token, scars, by_lineage[kLineages];
} unshared, *counts = &unshared;

static int delay_us;

__attribute__((constructor)) static void open_counts(void) {
  if (getenv("TALLY_DELAY_US")) delay_us = atoi(getenv("TALLY_DELAY_US"));
  if (!getenv("TALLY_FILE")) return;
  const int file = open(getenv("TALLY_FILE"), O_RDWR | O_CREAT, 0600);
  if (ftruncate(file, sizeof *counts) != 0) abort();
  counts = mmap(NULL, sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
}

static int lineage_at(const uint8_t* bytes) {
  uint32_t word;
  memcpy(&word, bytes, sizeof word);
  for (int lineage = 0; lineage < kLineages; ++lineage) {
    if (word == marker(lineage)) return lineage;
  }
  return -1;
}

int tally(const uint8_t* input, size_t size) {
  enum { kMostRead = 1024 };
  if (size > kMostRead) size = kMostRead;
  int votes[kLineages] = {0}, winner = 0, in_scar = 0;
  for (size_t at = 0; at + 4 <= size;) {
    const int lineage = lineage_at(input + at);
    if (lineage >= 0 && ++votes[lineage] > votes[winner]) winner = lineage;
    /* A scar is a stretch between markers: about one for each step of mutation. */
    counts->scars += lineage < 0 && !in_scar;
    in_scar = lineage < 0;
    at += in_scar ? 1 : 4;
  }
  ++counts->inputs;
  ++counts->by_lineage[winner];
  counts->with_token += memmem(input, size, kToken, sizeof kToken - 1) != NULL;
  if (delay_us > 0) usleep(delay_us);
  return winner;
}

int opaque(int value) { return value & 0; }
