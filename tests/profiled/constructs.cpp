// C++11. The comments are as in constructs.c.
#include "lost.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <functional>
#include <iostream>
#include <limits>
#include <memory>
#include <numeric>
#include <vector>

struct Vec {
  double X, Y;
  Vec() : X(0), Y(0) {}
  Vec(double X, double Y) : X(X), Y(Y) {}
  Vec operator+(const Vec &Other) const { return {X + Other.X, Y + Other.Y}; }
  Vec &operator*=(double Scale) {
    X *= Scale, Y *= Scale;
    return *this;
  }
  explicit operator double() const { return X; }
};
struct Plain {
  float A;
  Vec B;
};

class Field {
public:
  explicit Field(size_t Size) : Values(Size) {}
  double &at(size_t I) { return Values[I]; }
  double &add(size_t I, double More) { return Values[I] += More; }
  virtual double first() const { return Values[0]; }
  virtual ~Field() {}

private:
  std::vector<double> Values;
  static constexpr double Unused = 0.5;
};

template <typename T> T square(T X) {
  return X * X; // ran 2
}
template <typename T, int N> struct Sum {
  T of(const std::array<T, N> &Terms) const;
};
template <typename U, int M>
U Sum<U, M>::of(const std::array<U, M> &Terms) const {
  U Total = 0;
  for (U Term : Terms)
    Total += Term; // ran 5
  return Total;
}
template <typename C> typename C::value_type halfOfLast(const C &Values) {
  return Values.back() / 2; // ran 2
}
template <typename... T> double first(T... Values) { // native
  double All[] = {Values * 2.0 ...};
  return All[0];
}
constexpr double cube(double X) { return X * X * X; } // varies
static_assert(cube(2) == 8, "constant evaluation still works");
constexpr float Tenth = 0.1f;

static Vec shifted(Vec Where, Vec By) { return Where + By; }
static double byReference(const double &X) { return X; }
static double thrower(double X) {
  if (X == 0)
    throw X;
  return X;
}

static void arithmetic() {
  volatile double Two = 2;
  const int Count = 2.5 * 2;
  double Table[Count] = {cube(Two), square(1.5), square(0.1f)};
  Table[3] = square(3) + Sum<float, 2>().of({{0.1f, 0.2f}});
  Table[4] = Sum<double, 3>().of({{0.1, 0.2, 0.3}}) + Sum<int, 1>().of({{4}});
  std::vector<float> Floats(3, 0.3f);
  double Total = halfOfLast(Floats) + halfOfLast(std::vector<double>(1, 0.7));
  Total += std::accumulate(Table, Table + Count, 0.0);               // native
  Total += std::pow(Floats[0], 2) + std::sqrt(2) + std::abs(-Tenth); // ran 6
  Total += std::abs(std::complex<double>(3, 4));                     // native
  (Total *= 2) -= std::numeric_limits<double>::epsilon();            // ran 2
  if (double Rest = std::fmod(Total, 3))                             // ran 1
    Total = Rest < 1 ? Total : Rest + first(1.0, 2.0);
  std::cout << std::hexfloat << Total << std::defaultfloat << '\n';
}

static void shadows() {
  const double One = lostDouble();
  auto Deduced = One;
  kept("auto", byReference(Deduced));
  kept("temporary", byReference(One * One));
  kept("min", std::min(One, 5.0) * std::max(lostFloat(), -1.f));
  double A = One, B = 0;
  std::swap(A, B);
  kept("swap", B);
  fresh("swap", A);
  const double &Extended = B + A;
  kept("reference", Extended);

  Vec Sum = Vec(One, 0) + Vec(0, One) + Vec();
  Sum *= One;
  kept("operators", Sum.X * Sum.Y * static_cast<double>(Sum));
  kept("by value", shifted(Vec(), shifted(Sum, {0, 0})).Y);
  Plain Whole = {0, Sum}, Copy;
  Copy = Whole;
  kept("aggregate", Copy.B.Y);

  std::unique_ptr<Field> Cells(new Field(4));
  Cells->at(0) = One;
  kept("virtual", Cells->first() * Cells->add(1, One));
  std::vector<double> Values;
  std::vector<Vec> Points;
  for (int I = 0; I < 100; ++I) {
    Values.push_back(One);
    Points.push_back(Sum + Vec());
  }
  std::vector<double> Twin = Values;
  kept("vector", Twin[3] * Points[3].X);
  double Product = 1;
  for (double Value : Values)
    Product *= Value;
  for (Vec Point : Points)
    Product *= Point.Y;
  kept("range", Product);
  std::fill(Values.begin(), Values.end(), 0);
  fresh("fill", Values[7]);
  Twin.assign(100, 0.0);
  fresh("assign", Twin[7]);

  double Captured = One;
  std::function<double(double)> Scale = [Captured](double X) {
    return X * Captured;
  };
  [&] { Captured *= Scale(One); }();
  kept("lambda", Captured);
  try {
    Captured = shifted(Vec(One, thrower(One)), Vec()).X;
  } catch (double) {
    kept("exception", byReference(Captured));
  }
  std::cout << "kept ostream " << lostFloat() << '\n';
}

int main() {
  arithmetic();
  shadows();
}
