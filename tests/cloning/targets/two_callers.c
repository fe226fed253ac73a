// One parser with two callers. The kind of a record picks the caller, and its tag picks the path
// through the parser, so edge coverage cannot tell which pairs of the two have been tried.
#include <stdio.h>

struct record {
  int tag;
  int length;
};

static struct record header, trailer;

__attribute__((noinline)) static void parse(struct record* record) {
  if (record->tag == 'x') {
    record->length = printf("extended\n");
  } else {
    record->length = putchar('.');
  }
}

__attribute__((noinline)) static void load_header(int tag) {
  header.tag = tag;
  parse(&header);
}

__attribute__((noinline)) static void load_trailer(int tag) {
  trailer.tag = tag;
  parse(&trailer);
}

int main(void) {
  const int kind = getchar();
  const int tag = getchar();
  if (kind == 'h') {
    load_header(tag);
  } else {
    load_trailer(tag);
  }
  return header.length + trailer.length == 0;
}
