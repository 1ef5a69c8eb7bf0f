#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef double real;
static real bulk[2000];

#define DEFINE_SUM(T) static T sum_##T(const T *v) { return v[0] + v[1]; }
DEFINE_SUM(double)

static void scanned(void) {
  real v[2];
  if (sscanf("0.1 0.7", "%lf %lf", &v[0], &v[1]) == 2)
    printf("scanned %.9g\n", v[0] + v[1]);
}

static void carved(int n) {
  char *block = malloc(n * 8 + n * sizeof(real));
  real *second = (real *)(block + n * 8);
  ((real *)block)[n - 1] = 0.1;
  second[n - 1] = 0.7;
  printf("carved %.9g\n", second[-1] + second[n - 1]);
  free(block);
}

static void roomy(int n) {
  int *pairs = malloc(n * sizeof(real));
  for (int i = 0; i < 2 * n; i++)
    pairs[i] = i;
  printf("roomy %d\n", pairs[2 * n - 1]);
  free(pairs);
}

static void stored(void) {
  real value[1];
  FILE *file = tmpfile();
  fwrite("\x9a\x99\x99\x99\x99\x99\xb9\x3f", 8, 1, file);
  rewind(file);
  if (fread(value, sizeof *value, 1, file))
    printf("stored %.9g\n", value[0]);
  fclose(file);
}

static void halve(void *memory) {
#ifdef __clang__
  double *cells = memory;
#else
  real *cells = memory;
#endif
  cells[1] /= 2;
}

int main(int argc, char **argv) {
  (void)argv;
  if (sizeof bulk[0] == 8)
    usleep(20000);
  for (int i = 1; i < 1000 * argc; i++)
    bulk[i] = (bulk[i - 1] + argc) / 3.1;
  printf("bulk %.9g\n", bulk[999]);
  if (argc == 1)
    return 0;
  scanned();
  carved(4 * argc);
  roomy(4 * argc);
  stored();
  real pair[2] = {0.1, 0.7}, cells[2] = {0.1, 0.7};
  halve(cells);
  printf("pasted %.9g halved %.9g\n", sum_double(pair), cells[1]);
}
