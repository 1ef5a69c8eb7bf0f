//! pinned unknown: scanned by a format
#include <stdio.h>

int main(int argc, char **argv) {
  double x; //> float x;
  double v[2]; //> float v[2];
  double unknown;
  int n;
  (void)argv;
  sscanf("3 1.1 9 2.2 3.3", "%d %lf %*f %3lg" " %le", &n, &x, v, &v[1]); //> sscanf("3 1.1 9 2.2 3.3", "%d %f %*f %3g" " %e", &n, &x, v, &v[1]);
  sscanf("4.4", argc ? "%lf" : "%le", &unknown);
  printf("%d %.9g %.9g %.9g %.9g\n", n, x, v[0], v[1], unknown);
}
