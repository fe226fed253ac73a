#include <stdio.h>

#include "records.h"

__attribute__((noinline)) void parse(struct record* record) {
  if (record->tag == extended_tag) {
    record->length = printf("extended %c\n", record->tag);
  } else {
    record->length = puts("plain");
  }
}
