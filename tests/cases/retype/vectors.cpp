#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <vector>

using Real = double; //> using Real = float;

inline float root(float x) { return sqrtf(x); }
inline double root(double x) { return sqrt(x); }

template <typename T> T *obtain(size_t n) {
  return static_cast<T *>(malloc(sizeof(T) * n));
}

class Mesh {
public:
  explicit Mesh(int n) : heat(n, 1.5), step(Real(0.1)) {}
  Real &at(int i) { return heat[i]; }
  Real peak() const {
    Real best = 0;
    for (Real h : heat)
      best = std::max(best, h * step);
    return std::max(best, 0.01); //> return std::max(best, 0.01f);
  }

private:
  std::vector<Real> heat;
  Real step;
};

int main() {
  Mesh mesh(4);
  Real *scratch = obtain<Real>(4);
  scratch[3] = root(mesh.at(0) + Real(2.0));
  auto twice = std::pow(scratch[3], 2); //> auto twice = std::pow(scratch[3], 2.0f);
  mesh.at(1) = twice * M_PI; //> mesh.at(1) = twice * static_cast<float>(M_PI);
  std::cout.precision(9);
  std::cout << mesh.peak() << '\n';
  free(scratch);
}
