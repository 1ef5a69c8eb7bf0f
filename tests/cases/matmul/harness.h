/* Runs each nest on seeded shapes, offsets, overlaps and specials. The data are
   small integers, so that every order of summation gives the same bits. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { Most = 13, Room = 3 * Most * Most + 8 };
static unsigned seed;
static int draw(int below) {
  seed = seed * 1664525u + 1013904223u;
  return (int)((seed >> 10) % (unsigned)below);
}

typedef struct {
  int m, n, k;
  double alpha, beta, *a, *b, *c, *d;
} problem;

static void try_nest(const char *name, void (*nest)(problem)) {
  seed = 1;
  for (int round = 0; round < 40; round++) {
    double *arrays[4];
    for (int i = 0; i < 4; i++) {
      arrays[i] = (double *)malloc(Room * sizeof(double));
      for (int j = 0; j < Room; j++)
        arrays[i][j] = draw(7) - 3;
      if (round % 5 == 4)
        arrays[i][draw(30)] = draw(2) ? NAN : INFINITY;
    }
    int small = round % 4 == 0 ? 3 : Most;
    problem p;
    p.m = draw(small), p.n = draw(small), p.k = draw(small);
    p.alpha = draw(2) ? 2 : -0.5, p.beta = draw(3) * 0.5;
    p.a = arrays[0] + draw(4), p.b = arrays[1] + draw(4);
    p.c = arrays[round % 8 == 3 ? draw(2) : 2] + draw(4);
    p.d = arrays[round % 8 == 7 ? 2 : 3] + draw(4);
    if (round % 4 == 3 && p.m * p.n * p.k > 60)
      p.m = p.n = p.k = 3; /* Overlapping sums soon need more than 24 bits. */
    nest(p);
    double digest = 0;
    int specials = 0;
    for (int i = 0; i < 4; i++) {
      for (int j = 0; j < Room; j++)
        if (isfinite(arrays[i][j]))
          digest += arrays[i][j] * (1 + (j * 7 + i) % 31);
        else
          specials += j + 1;
      free(arrays[i]);
    }
    printf("%s %d: %.17g %d\n", name, round, digest, specials);
  }
}
#define TRY(nest) try_nest(#nest, nest)
