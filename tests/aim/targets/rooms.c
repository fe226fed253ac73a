// The first byte picks one of 32 rooms, each with a comparison that cannot be turned. The file that
// VISITS names counts the runs of each room.
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static volatile uint32_t* visits;
static volatile uint32_t sink;

__attribute__((constructor)) static void map_visits(void) {
  visits = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, open(getenv("VISITS"), O_RDWR), 0);
}

// No square leaves 2 when it is divided by 4.
static int is_impossible(uint32_t word, uint32_t room) {
  sink = word * word;
  return sink == 0x12345602 + 4 * room;
}

#define ROOM(n)                               \
  case n:                                     \
    if (is_impossible(word, n)) sink = 3 * n; \
    break;
#define FOUR_ROOMS(n) ROOM(n) ROOM(n + 1) ROOM(n + 2) ROOM(n + 3)

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size < 200 || data[0] >= 32) return 0;
  uint32_t word;
  memcpy(&word, data + 150, sizeof word);
  ++visits[data[0]];
  switch (data[0]) {
    case 0:
      sink = word;  // reached
      break;
    case 1:
      if (is_impossible(word, 1)) {
        if (data[9] == 'x') ++visits[40];  // beyond
      }
      break;
    case 2:
      if (word * 5 + 3 == 0x600dcafe) visits[41] = 1;  // locked
      break;
      ROOM(3)
      FOUR_ROOMS(4)
      FOUR_ROOMS(8)
      FOUR_ROOMS(12)
      FOUR_ROOMS(16)
      FOUR_ROOMS(20)
      FOUR_ROOMS(24)
      FOUR_ROOMS(28)
  }
  return 0;
}
