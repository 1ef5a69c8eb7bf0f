/* Integrates sin(x) e^x over [-10, 10] by Gauss-Legendre quadrature.
 *
 *   gauss-legendre [POINTS [REPEATS]]
 *
 * The terms are large and of both signs, so the round-off in the nodes and
 * weights shows in the sum. REPEATS only makes the run long enough to time. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_POINTS = 64, NEWTON_STEPS = 5 };

static float nodes[MAX_POINTS];
static float weights[MAX_POINTS];

/* The Legendre polynomial of degree n at x, and its slope there. */
static float legendre(int n, float x, float *slope) {
  float previous = 1.0f;
  float current = x;
  for (int k = 2; k <= n; k++) {
    float next = ((2 * k - 1) * x * current - (k - 1) * previous) / k;
    previous = current;
    current = next;
  }
  *slope = n * (x * current - previous) / (x * x - 1.0f);
  return current;
}

/* The nodes are the roots of the polynomial, found by Newton's method. */
static void make_rule(int n) {
  for (int i = 0; i < n; i++) {
    float x = cosf(3.14159265f * (i + 0.75f) / (n + 0.5f));
    float slope;
    for (int step = 0; step < NEWTON_STEPS; step++) {
      float value = legendre(n, x, &slope);
      x -= value / slope;
    }
    nodes[i] = x;
    weights[i] = 2.0f / ((1.0f - x * x) * slope * slope);
  }
}

static float integrand(float x) { return sinf(x) * expf(x); }

static float integrate(int n, float from, float to) {
  float middle = (from + to) / 2.0f;
  float radius = (to - from) / 2.0f;
  float sum = 0.0f;
  for (int i = 0; i < n; i++)
    sum += weights[i] * integrand(middle + radius * nodes[i]);
  return radius * sum;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 20;
  int repeats = argc > 2 ? atoi(argv[2]) : 1;
  if (n < 1 || n > MAX_POINTS || repeats < 1) {
    fprintf(stderr, "usage: gauss-legendre [POINTS [REPEATS]]\n");
    return 2;
  }

  float integral = 0.0f;
  for (int r = 0; r < repeats; r++) {
    make_rule(n);
    integral = integrate(n, -10.0f, 10.0f);
  }
  printf("integral = %.10f\n", integral);
  return 0;
}
