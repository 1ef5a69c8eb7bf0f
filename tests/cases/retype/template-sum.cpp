//! leave sum
//! pinned main::lambda: `amp: keep`
#include <cstdio>
#include <vector>

template <class T> T total(const std::vector<T> &v) {
  T sum = 0; //> double sum = 0;
  for (size_t i = 0; i < v.size(); i++) {
    T term = v[i] * v[i];
    sum += term;
  }
  return sum; //> return static_cast<T>(sum);
}

int main() {
  std::vector<double> v = {0.1, 0.7}; //> std::vector<float> v = {0.1f, 0.7f};
  auto third = [](int n) {
    double kept = n / 3.0; // amp: keep
    return static_cast<int>(kept);
  };
  std::printf("%.9g %d\n", total(v), third(7));
}
