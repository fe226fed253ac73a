/* An ordinary program, which reads the file that it is given. */
#include <stdio.h>

int main(int count, char** words) {
  FILE* file = count > 1 ? fopen(words[1], "rb") : NULL;
  if (file == NULL) return 1;
  const int first = fgetc(file);
  if (first > 0x80) puts("high");
  if (first < 0x20) fputs("low", stderr);
  return fclose(file);
}
