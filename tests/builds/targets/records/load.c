#include <stdio.h>

#include "records.h"

static struct record header, trailer;

__attribute__((noinline)) int load_header(int tag) {
  fputs("header ", stdout);
  header.tag = tag;
  parse(&header);
  return header.length;
}

__attribute__((noinline)) int load_trailer(int tag) {
  fputs("trailer ", stdout);
  trailer.tag = tag;
  parse(&trailer);
  return trailer.length;
}
