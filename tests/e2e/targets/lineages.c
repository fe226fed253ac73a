/* Its coverage depends only on which seed an input came from, so mutation finds nothing and the
 * queue stays as the test laid it out. */
#include <stdlib.h>
#include <unistd.h>

#include "tally.h"

/* These match lineages.py. Lineages 0 to 7 share most of their edges, and have one each. */
enum { kRedundant = 8, kRare, kForeign, kCrashing, kHanging };

#define EDGE(n) \
  if (opaque(n) == 0) opaque(-(n));
#define EDGES_4(n) EDGE(n) EDGE((n) + 1) EDGE((n) + 2) EDGE((n) + 3)
#define EDGES_16(n) EDGES_4(n) EDGES_4((n) + 4) EDGES_4((n) + 8) EDGES_4((n) + 12)
#define EDGES_64(n) EDGES_16(n) EDGES_16((n) + 16) EDGES_16((n) + 32) EDGES_16((n) + 48)
#define OWN_EDGE(n) \
  if (opaque(0) + lineage == (n)) opaque(n);

static void common(int lineage) {
  /* The redundant lineage hits the edges of lineage 0, only more often. */
  const int rounds = 2 + 2 * (lineage / kRedundant);
  lineage %= kRedundant;
#pragma nounroll
  for (int round = 0; round < rounds; ++round) {
    EDGES_64(100)
  }
  OWN_EDGE(0) OWN_EDGE(1) OWN_EDGE(2) OWN_EDGE(3) OWN_EDGE(4) OWN_EDGE(5) OWN_EDGE(6) OWN_EDGE(7)
}

int LLVMFuzzerTestOneInput(const uint8_t* input, size_t size) {
  const int lineage = tally(input, size);
  if (lineage == kRare) {
    EDGES_64(200)
  } else if (lineage == kForeign) {
    EDGES_64(300)
  } else if (lineage == kCrashing) {
    abort();
  } else if (lineage == kHanging) {
    pause();
  } else {
    common(lineage);
  }
  return 0;
}
