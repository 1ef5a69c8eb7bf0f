//! flag -std=c++20
#include <algorithm>
#include <complex>
#include <iomanip>
#include <iostream>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

template <typename T> T square(T x) { return x * x; }

static double peak(std::span<const double> v) { //> static float peak(std::span<const float> v) {
  double best = std::numeric_limits<double>::lowest(); //> float best = std::numeric_limits<float>::lowest();
  for (const auto &x : v)
    best = std::max(best, x);
  return best;
}

int main() {
  std::vector<double> v(4); //> std::vector<float> v(4);
  std::iota(v.begin(), v.end(), 0.1); //> std::iota(v.begin(), v.end(), 0.1f);
  std::for_each(v.begin(), v.end(), [](double &x) { x /= 3; }); //> std::for_each(v.begin(), v.end(), [](float &x) { x /= 3; });
  std::sort(v.begin(), v.end(), [](auto a, auto b) { return a > b; });
  double sum = std::accumulate(v.begin(), v.end(), 0.0); //> float sum = static_cast<float>(std::accumulate(v.begin(), v.end(), 0.0));
  std::complex<double> z(v[0], 0.3); //> std::complex<float> z(v[0], 0.3f);
  z = 2.0 * z * std::polar(1.0, v[1]); //> z = 2.0f * z * std::polar(1.0f, v[1]);
  std::cout << std::setprecision(9) << peak(v) << ' ' << square(sum) << ' '
            << std::abs(z) << ' ' << z.real() << '\n';
}
