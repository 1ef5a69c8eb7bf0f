#include <math.h>
#include <stdio.h>

#define RATE 0.05 //> #define RATE 0.05f

struct Body {
  double mass; //> float mass;
  double at[3]; //> float at[3];
};

static double table[] = {0.1, 0.25, 3}; //> static float table[] = {0.1f, 0.25, 3};

static double norm(const double *v, int n) { //> static float norm(const float *v, int n) {
  double sum = 0.0; //> float sum = 0.0;
  for (int i = 0; i < n; i++)
    sum += v[i] * v[i];
  return sqrt(sum); //> return sqrtf(sum);
}

int main(void) {
  struct Body b = {2.7, {1.0, 2.0, 0.3}}; //> struct Body b = {2.7f, {1.0, 2.0, 0.3f}};
  double angle = M_PI / 7 * table[0]; //> float angle = (float)M_PI / 7 * table[0];
  double third = (double)1 / 3; //> float third = (float)1 / 3;
  b.mass *= 1.0 + RATE; //> b.mass *= 1.0f + RATE;
  if (b.mass > 0.5) //> if (b.mass > 0.5f)
    b.at[1] = angle > 0 ? -sin(angle) : 2.0; //> b.at[1] = angle > 0 ? -sinf(angle) : 2.0f;
  printf("%.9g %.9g %d\n", norm(b.at, 3), b.mass + third, (int)(7 * 0.5));
}
