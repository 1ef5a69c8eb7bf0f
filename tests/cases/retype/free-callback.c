// `free` needs no type, also where it is called through a pointer.
#include <stdio.h>
#include <stdlib.h>

static void dispose(void *block, void (*release)(void *)) { release(block); }

int main(int argc, char **argv) {
  double *values = malloc(2 * sizeof *values); //> float *values = malloc(2 * sizeof *values);
  values[0] = 0.3 * argc; //> values[0] = 0.3f * argc;
  printf("%.9g\n", values[0]);
  dispose(values, free);
  return !argv;
}
