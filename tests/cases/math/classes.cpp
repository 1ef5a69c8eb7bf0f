#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <list>
#include <vector>

namespace model {

struct Star {
  double x, y, pull;
};

class Grid {
public:
  explicit Grid(int n) : n(n), cells(n * n, 1.25) {}
  double &operator()(int i, int j) { return cells[i * n + j]; }
  void decay(int row, double rate) {
    for (int j = 0; j < n; j++) // lanes
      (*this)(row, j) *= std::exp(-rate * j);
  }

private:
  int n;
  std::vector<double> cells;
};

inline double softened(double r2) { return 1 / std::sqrt(r2 + 0.01); }

template <typename T> T largest(const std::vector<T> &values) {
  T most = 0;
  for (size_t i = 0; i < values.size(); ++i) // lanes
    most = std::max(most, std::abs(values[i] - 2));
  return most;
}

} // namespace model

void attract(std::vector<model::Star> &stars, const model::Star &to) {
  for (size_t i = 0; i != stars.size(); ++i) { // lanes
    model::Star &star = stars[i];
    double dx = star.x - to.x, dy = star.y - to.y;
    star.pull += model::softened(dx * dx + dy * dy) + std::atan2(dy, dx + 9) + 1;
  }
}

double ranged(const std::vector<double> &values) {
  double sum = 0;
  for (double each : values) // lanes split
    sum += std::pow(each, -1.5) + std::cos(each) + 2;
  return sum;
}

void damp(std::vector<model::Star> &stars, const double &rate) {
  for (auto &star : stars) { // lanes
    star.pull = star.pull * 0.5 + std::exp(rate * star.x);
  }
}

double listed(const std::list<double> &values) {
  double sum = 0;
  for (double each : values) // stays: no plain array
    sum += std::cos(each) + 2; // inline
  return sum;
}

double copied(double (&values)[40], double *out) {
  double sum = 0;
  for (double each : values) { // split
    each *= 2;
    *out += each;
  }
  for (double &each : values) // split
    sum += each;
  return sum;
}

int main() {
  for (int n : {100, 0, 17, 48}) {
    std::vector<model::Star> stars(n);
    std::vector<double> values(n);
    for (int i = 0; i < n; i++) {
      values[i] = n == 48 && i == 20 ? 1e9 : 0.3 + i * 0.07;
      stars[i] = {i * 0.03, 1 - i * 0.013, 1};
    }
    attract(stars, {0.5, 0.25, 0});
    damp(stars, n == 48 ? stars[5].pull : n == 17 ? 1e4 : -1.0);
    double few[40], total = 0;
    std::fill(few, few + 40, 0.1 * n);
    std::printf("%.12g %.12g\n", copied(few, n == 48 ? few + 9 : &total),
                listed({values.begin(), values.end()}));
    model::Grid grid(n + 1);
    grid.decay(0, n == 48 ? -7 : 0.01);
    std::printf("%.12g %.12g\n", model::largest(values), ranged(values));
    for (int i = 0; i < n; i++)
      std::printf("%.12g %.12g\n", stars[i].pull, grid(0, i));
    if (std::getenv("TAME"))
      break;
  }
}
