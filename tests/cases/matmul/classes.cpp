#include "harness.h"
#include <algorithm>
#include <cmath>
#include <cassert>
#include <vector>

using Rows = std::vector<std::vector<double>>;
static Rows rowsOf(const double *from, int m, int n) {
  Rows rows;
  for (int i = 0; i < m; i++)
    rows.emplace_back(from + i * n, from + i * n + n);
  return rows;
}
static void nested_vectors(problem p) {
  const Rows a = rowsOf(p.a, p.m, p.k + 1), b = rowsOf(p.b, p.k + 1, p.n);
  Rows c = rowsOf(p.c, p.m, p.n);
  for (size_t i = 0; i < a.size(); i++) { //! kernel
    const auto &row = a[i];
    for (size_t j = 0; j < b[0].size(); j++)
      for (size_t k = 0; k < b.size(); k++)
        c[i][j] += row[k] * b[k][j];
  }
  for (const auto &row : c)
    p.d = std::copy(row.begin(), row.end(), p.d);
}

class Matrix {
public:
  Matrix(const double *from, int m, int n) : m(m), n(n), data(from, from + m * n) {}
  int rows() const { return m; }
  int columns() const { return n; }
  double operator()(int i, int j) const { return data[index(i, j)]; }
  double &operator()(int i, int j) { return data[index(i, j)]; }
  const double *operator[](int i) const { return &data[index(i, 0)]; }
  void copyTo(double *to) const { std::copy(data.begin(), data.end(), to); }
  void product(const Matrix &a, const Matrix &b) {
    for (int i = 0; i < m; i++) //! kernel
      for (int j = 0; j < n; j++) {
        double &total = (*this)(i, j);
        total = 0;
        for (int k = 0; k < a.n; k++)
          total += a(i, k) * b.data[k * b.n + j];
      }
  }

private:
  size_t index(int i, int j) const {
    assert(i < m && j < n);
    return static_cast<size_t>(i) * n + j;
  }
  int m, n;
  std::vector<double> data;
};
static void member(problem p) {
  Matrix a(p.a, p.m, p.k), b(p.b, p.k, p.n), c(p.c, p.m, p.n);
  c.product(a, b);
  c.copyTo(p.c);
}
static void private_storage(problem p) {
  const Matrix a(p.a, p.m, p.k), b(p.b, p.k, p.n);
  Matrix c(p.c, p.m, p.n);
  for (int i = 0; i < a.rows(); i++) //! kernel
    for (int k = 0; k < a.columns(); k++)
      for (int j = 0; j < b.columns(); j++)
        c(i, j) += a(i, k) * b[k][j];
  c.copyTo(p.c);
}

template <class T, int Step>
static void multiply(const std::vector<T> &a, std::vector<T> &c, int n, T alpha) {
  for (int i = 0; i < n; i++) //! kernel
    for (int j = 0; j < n; j++) {
      T s = T(0);
      for (int k = 0; k < n; k++)
        s += a[i * Step + k] * a[j * Step + k];
      c[i * Step + j] = alpha * s;
    }
}
template <class T, int Step> static void instance(problem p) {
  std::vector<T> a(Room - 4), c(Room - 4);
  for (int i = 0; i < Room - 4; i++)
    a[i] = std::isfinite(p.a[i]) ? T(p.a[i]) : 1;
  multiply<T, Step>(a, c, p.n, 2);
  std::copy(c.begin(), c.end(), p.c);
}
static void templates(problem p) {
  p.m % 3 == 0 ? instance<float, 13>(p) : p.m % 3 == 1 ? instance<double, 14>(p) : instance<int, 15>(p);
}
static void mixed(problem p) {
  std::vector<float> a(p.a, p.a + Most * Most), c(Most * Most);
  for (int i = 0; i < p.m; i++) //! kernel
    for (int j = 0; j < p.n; j++) {
      double s = 0;
      for (int k = 0; k < p.k; k++)
        s += static_cast<double>(a[i * Most + k]) * a[k * Most + j];
      c[i * Most + j] = static_cast<float>(s);
    }
  std::copy(c.begin(), c.end(), p.c);
}

int main() {
  TRY(nested_vectors), TRY(member), TRY(private_storage), TRY(templates), TRY(mixed);
}
