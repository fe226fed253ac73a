#include "afl-fuzz.h"

int main(void) {
  setup_custom_mutators(fuzzer);
  work(fuzzer);
  destroy_queue(fuzzer);
  return 0;
}
