/* Runs the files named as arguments through the API target. ctest does, under Valgrind too. */
#include <stdio.h>

#include "api.h"

int main(int argc, char **argv) {
  fuzz_api_open(NULL);
  for (int i = 1; i < argc; i++) {
    static uint8_t data[1 << 16];
    FILE *file = fopen(argv[i], "rb");
    if (!file) return perror(argv[i]), 1;
    const char *broken = fuzz_api(data, fread(data, 1, sizeof data, file));
    fclose(file);
    if (*broken) return fprintf(stderr, "%s: api.c:%s\n", argv[i], broken), 1;
  }
  fuzz_api_close();
  return argc < 2;
}
