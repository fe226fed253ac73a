/* A few easy branches and two shallow bugs. The stored bugs name its lines, so leave it as it is.
 */
#include <stdlib.h>
#include <unistd.h>

static volatile int sink;

__attribute__((noinline)) static void give_up(void) { abort(); }

__attribute__((noinline)) static void store(volatile int* place) { *place = 1; }

int main(void) {
  unsigned char data[4] = {0};
  if (read(0, data, sizeof data) < 2) return 0;
  if (data[0] > 0xf0) give_up();
  if (data[0] < 0x08) store(NULL);
  if (data[1] > 0x80) sink = 1;
  if (data[2] > 0x80) sink += 2;
  return 0;
}
