/* What all units of the generated tree share. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIDE 12
#define CELLS (SIDE * SIDE)
#define SQUARE(x) ((x) * (x))

typedef double real;

void fill(real *values, int count, int seed);
real norm(const real *values, int count);
