//! pinned both: specialisations
//! pinned beside: specialisations
#include "sums.h"
#include <cstdio>

static double a[2] = {0.5, 1}; //> static float a[2] = {0.5, 1};
static double both[1] = {0.1};
static double beside[1] = {0.7};

template <class T> T first(const T *v);
template <> double first(const double *v) { return v[0]; }
template <> float first(const float *v) { return -v[0]; }

template <class T> T signOf(const T *) { return 0; }
template <> double signOf(const double *v) { return v[0] > 0; }

int main() {
  int counts[2] = {1, 2};
  gather(a, a + 1);
  gather(counts, counts + 1);
  std::printf("%.9g %d %.9g %.9g\n", a[1], counts[1], first(both), signOf(beside));
}
//--- sums.h
template <class T> void gather(const T *from, T *to);
//--- sums.cpp
#include "sums.h"
template <> void gather<double>(const double *from, double *to) { *to += *from; } //> template <> void gather<float>(const float *from, float *to) { *to += *from; }
template <> void gather(const int *from, int *to) { *to -= *from; }
