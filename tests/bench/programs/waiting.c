// Twelve arrays, of which three need double. A run waits in the place of work,
// so that any machine behaves as if it had a core for each.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static double a[900], b[900], c[900], d[900], e[900], f[900];
static double g[900], h[900], p[900], q[900], r[900], s[900];

#define STEP(v, base)                                                          \
  for (int i = 0; i < n; i++)                                                  \
    v[i] = (base) + 1.0 / (i + 3);                                             \
  printf(#v " %.9g\n", v[1] - v[n - 1]);                                       \
  doubles += sizeof v[0] == 8

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 500, doubles = 0;
  STEP(a, 0);
  STEP(b, 1e5);
  STEP(c, 0);
  STEP(d, 0);
  STEP(e, 0);
  STEP(f, 1e5);
  STEP(g, 0);
  STEP(h, 0);
  STEP(p, 0);
  STEP(q, 0);
  STEP(r, 1e5);
  STEP(s, 0);
  usleep((4 + doubles) * n * 200);
  return 0;
}
