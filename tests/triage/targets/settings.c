/* Fails only when it is run in the way that its first argument names, and the input is not "ok". */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void* volatile kept;

static int is_bad(FILE* file) { return file != NULL && getc(file) != 'o'; }

int main(int argc, char** argv) {
  const char* way = argv[1];
  if (!strcmp(way, "fixed") && is_bad(fopen("app.conf", "rb"))) abort();
  if (!strcmp(way, "suffix") && strstr(argv[2], ".cfg") && is_bad(fopen(argv[2], "rb"))) abort();
  if (!strcmp(way, "status") && is_bad(stdin)) exit(42); /* status */
  if (!strcmp(way, "variable") && getenv("PARSER_MODE") && is_bad(stdin)) abort();
  if (!strcmp(way, "memory") && is_bad(stdin) && !(kept = malloc(1 << 30))) abort();
  return argc > 9 && getenv("PARSER_TOKEN");
}
