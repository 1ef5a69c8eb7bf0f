//! pinned counted: not a multiple of its own sizeof
//! pinned rows: not a multiple of its own sizeof
//! pinned carved: another type
//! pinned shared: another type
//! pinned written: `fwrite`
//! pinned punned: another type
//! pinned filled: pattern of bytes
//! pinned Saved::value: `fwrite`
//! pinned Bits::real: union
//! pinned careful: volatile
//! pinned copied: another type
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Saved {
  double value;
};
union Bits {
  double real;
  uint64_t word;
};

int main(void) {
  double *counted = malloc(4 * 8);
  double **rows = malloc(2 * sizeof(double));
  char *block = malloc(4 * sizeof(double));
  double *carved = (double *)(block + 16);
  size_t bytes = 4 * sizeof(double);
  double *shared = malloc(bytes);
  long *indices = malloc(bytes);
  int *roomy = malloc(2 * sizeof(double));
  double written[1] = {0.1};
  double punned = 0.1;
  double filled[2];
  double copied = 0.1;
  volatile double careful = 0.1;
  struct Saved saved = {0.1};
  union Bits bits = {0.1};
  uint64_t word;

  FILE *sink = tmpfile();
  fwrite(written, sizeof(double), 1, sink);
  fwrite(&saved, sizeof saved, 1, sink);
  memset(filled, 0x3f, sizeof filled);
  memcpy(&word, &copied, sizeof word);
  rows[1] = calloc(1, sizeof(double));
  counted[3] = carved[1] = shared[3] = indices[3] = roomy[3] = 1;
  printf("%ld %d %g %d %d %g\n", ftell(sink), ((unsigned char *)&punned)[0],
         filled[1], (int)(bits.word & 255), (int)(word & 255), careful);
  fclose(sink);
  free(rows[1]), free(rows), free(counted), free(block), free(shared);
  free(indices), free(roomy);
}
