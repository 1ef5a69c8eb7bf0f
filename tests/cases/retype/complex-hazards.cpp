//! pinned root: finer than float
#include <complex>
#include <cstdio>

int main() {
  std::complex<double> root(1, 1), square(0, 2.1);
  while (std::abs(root * root - square) > 1e-12)
    root = (root + square / root) / 2.0;
  std::printf("%.9g\n", root.real());
}
