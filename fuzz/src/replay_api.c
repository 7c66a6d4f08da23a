/* Runs the files named as arguments through the API target. ctest does, under Valgrind too. */
#include <stdint.h>
#include <stdio.h>

void fuzz_api(const uint8_t *data, size_t size);

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    static uint8_t data[1 << 16];
    FILE *file = fopen(argv[i], "rb");
    if (!file) return perror(argv[i]), 1;
    fuzz_api(data, fread(data, 1, sizeof data, file));
    fclose(file);
  }
  return argc < 2;
}
