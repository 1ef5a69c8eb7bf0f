//! pinned Grid::legacy: `#if`
//! pinned outside: defined outside this build
#include "grid.h"
#include <stdio.h>

static double twice(double x) { return 2 * x; } //> static float twice(float x) { return 2 * x; }

int main(void) {
  struct Grid g = {{0.1, 0.2}, {0}}; //> struct Grid g = {{0.1f, 0.2f}, {0}};
  apply(&g, twice);
#ifdef WITH_LIBRARY
  library_solve(g.legacy);
#endif
#if 0
  library_solve(g.cells);
#endif
  if (sizeof(outside + 1) == 0)
    return 1;
  printf("%.9g\n", g.cells[1] * gain);
}
//--- grid.h
struct Grid {
  double cells[2]; //> float cells[2];
  double legacy[2];
};
typedef double (*Map)(double); //> typedef float (*Map)(float);
extern double gain; //> extern float gain;
extern double outside;
void apply(struct Grid *g, Map map);
//--- grid.c
#include "grid.h"

double gain = 1.1; //> float gain = 1.1f;

#ifdef __clang__
static int last(void) { return 1; }
#else
static int last(void) { double one = 1.1; return (int)one; } //> static int last(void) { float one = 1.1f; return (int)one; }
#endif

void apply(struct Grid *g, Map map) { g->cells[last()] = map(g->cells[0]); }
