// A program in several files, for build systems to put together. The first byte of its input picks
// one of two loaders, and the second picks the path through the parser that they share.
#pragma once

struct record {
  int tag;
  int length;
};

__attribute__((visibility("hidden"))) extern const char extended_tag;
__attribute__((visibility("hidden"))) void parse(struct record* record);

int load_header(int tag);
int load_trailer(int tag);
