#include "afl-fuzz.h"

int main(void) {
  setup_custom_mutators(fuzzer);
  check_binary(fuzzer, program);
  check_binary(fuzzer, fuzzer->cmplog_binary);
  work(fuzzer);
  destroy_queue(fuzzer);
  return 0;
}
