//! leave total
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define REAL double //> #define REAL float
#define VALUE(x) x
#define ROOT(x) sqrt(x) //> #define ROOT(x) sqrtf(x)
#define GRID(name, type, n) type(*name)[n] = (type(*)[n])obtain(n * n, sizeof(type))

static void *obtain(size_t count, size_t each) {
  void *memory = NULL;
  if (posix_memalign(&memory, 64, count * each))
    exit(1);
  return memory;
}

static void release(void *memory) { free(memory); }

int main(void) {
  GRID(a, REAL, 4);
  GRID(b, REAL, 4);
  GRID(k, int, 4);
  k[1][1] = 3;
  a[3][3] = (REAL)k[1][1] / 7;
  b[3][3] = VALUE(0.2) * ROOT(a[3][3]); //> b[3][3] = (float)VALUE(0.2) * ROOT(a[3][3]);
  REAL total = b[3][3]; //> double total = b[3][3];
  printf("%.9g\n", total);
  release(a);
  release(b);
  release(k);
}
