// Reads half of its settings, finds the size of its input in the way that is named, and reads on.
#include <fcntl.h>
#include <locale.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver.h"

static long size_of_input(const char* way) {
  struct stat input;
  if (strcmp(way, "stat") == 0) return stat("input", &input) == 0 ? input.st_size : -1;
  if (strcmp(way, "descriptor") == 0) return lseek(STDIN_FILENO, 0, SEEK_END);
  return lseek(open(strcmp(way, "link") == 0 ? "link" : "input", O_RDONLY), 0, SEEK_END);
}

int main(int argc, char** argv) {
  setlocale(LC_ALL, "C.UTF-8");
  if (strcmp(argv[1], "other_effect") == 0) unlink("absent");
  char settings[3] = "";
  const int file = open("settings", O_RDONLY);
  if (read(file, settings, 1) != 1) abort();
  const long began = run_number();
  const long size = size_of_input(argv[1]);
  if (read(file, settings + 1, 1) != 1 || truncate("input", size + 1) != 0) abort();
  printf("began in %ld, settings %s, size %ld\n", began, settings, size);
  return 0;
}
