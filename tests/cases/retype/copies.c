//! leave exact
#include <stdio.h>
#include <stdlib.h>

static double dot(const double *a, const double *b, int n); //> static float dot(const float *a, const float *b, int n); //> static float dot_double(const double *a, const float *b, int n);

static double *ramp(int n) { double *v = malloc(n * sizeof(double)); for (int i = 0; i < n; i++) v[i] = i * 0.1; return v; } //> static float *ramp(int n) { float *v = malloc(n * sizeof(float)); for (int i = 0; i < n; i++) v[i] = i * 0.1f; return v; } //>  //> static double *ramp_double(int n) { double *v = malloc(n * sizeof(double)); for (int i = 0; i < n; i++) v[i] = i * 0.1; return v; }

static void show(const double *a, const double *b) { printf("%.9g\n", dot(a, b, 4)); } //> static void show(const float *a, const float *b) { printf("%.9g\n", dot(a, b, 4)); } //>  //> static void show_double(const double *a, const float *b) { printf("%.9g\n", dot_double(a, b, 4)); }

int main(void) {
  double *x = ramp(4); //> float *x = ramp(4);
  double *y = ramp(4); //> float *y = ramp(4);
  double *exact = ramp(4); //> double *exact = ramp_double(4);
  show(x, y);
  show(y, x);
  show(exact, x); //> show_double(exact, x);
  free(x), free(y), free(exact);
}

static double dot(const double *a, const double *b, int n) { return n ? a[n - 1] * b[n - 1] : 0; } //> static float dot(const float *a, const float *b, int n) { return n ? a[n - 1] * b[n - 1] : 0; } //>  //> static float dot_double(const double *a, const float *b, int n) { return (float)(n ? a[n - 1] * b[n - 1] : 0); }
