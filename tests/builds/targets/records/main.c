#include <stdio.h>

#include "records.h"

int main(void) {
  const int kind = getchar();
  const int tag = getchar();
  return (kind == 'h' ? load_header(tag) : load_trailer(tag)) <= 0;
}
