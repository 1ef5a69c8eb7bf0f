//! promote
//! leave Series::terms
#include <cstdio>
#include <limits>
#include <vector>

template <class T> T variance(const std::vector<T> &v) {
  T sum = 0, squares = 0; //> double sum = 0, squares = 0;
  for (T x : v) {
    sum += x;
    squares += x * x;
  }
  const T mean = sum / v.size(); //> const double mean = sum / v.size();
  return squares / v.size() - mean * mean; //> return static_cast<T>(squares / v.size() - mean * mean);
}

template <class T> struct Series {
  using Value = T;
  const std::vector<T> &terms;
  double last() const {
    std::vector<Value> partial(1, 0); //> std::vector<double> partial(1, 0);
    for (size_t i = 0; i < terms.size(); i++)
      partial[0] += terms[i];
    return partial[0];
  }
};

// The instance for integers must still truncate.
template <class T> double mean(const std::vector<T> &v) {
  T sum = v[0] + v[1];
  return sum / 2;
}

template <class T> bool isEmpty(const std::vector<T> &v) {
  T least = std::numeric_limits<T>::max();
  for (T x : v)
    least = x < least ? x : least;
  return least == std::numeric_limits<T>::max();
}

int main() {
  std::vector<float> data = {0.1f, 0.7f, 2.3f};
  std::vector<int> counts = {1, 2};
  std::printf("%.9g %.9g\n", variance(data), Series<float>{data}.last());
  std::printf("%.9g %.9g %d\n", mean(data), mean(counts), isEmpty(data));
}
