//! flag -fPIC
//! pinned Grid::cells: exports `relax`
//! pinned by: exports `relax`
//! pinned gain: exports it
#include <stdio.h>

struct Grid {
  double cells[2];
};
double gain = 0.3;
static double hidden[2] = {0.1, 0.7}; //> static float hidden[2] = {0.1f, 0.7f};

void relax(struct Grid *g, double by) { g->cells[0] = by * gain * hidden[1]; }

int main(void) {
  struct Grid g;
  relax(&g, 0.1);
  printf("%.9g\n", g.cells[0]);
}
