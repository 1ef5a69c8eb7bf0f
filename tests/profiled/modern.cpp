// C++20. The comments are as in constructs.c.
#include "lost.h"

#include <array>
#include <cmath>
#include <numbers>
#include <span>
#include <utility>
#include <vector>

constexpr double series(int Terms) {
  double Sum = 0;
  for (int I = 1; I <= Terms; ++I)
    Sum += 1.0 / I; // ran 9
  return Sum;
}
static_assert(series(2) == 1.5);

template <typename T> struct Pair {
  T A, B;
  constexpr Pair operator-() const { return {-A, -B}; }
  friend T dot(Pair X, Pair Y) { return X.A * Y.A + X.B * Y.B; } // ran 6
};

template <typename T> struct Length {
  union {
    T X, Red;
  };
  T Twice;
  constexpr Length(T X) : X(X), Twice(this->X * 2) {} // ran 2
  T sign() const {
    if (X < 0) // ran 2
      goto Negative;
    return Twice - X;
  Negative:
    return -1;
  }
};

template <bool Squares> double step(double X) {
  if constexpr (Squares)
    return X * X; // ran 1
  else
    return X + X; // ran 1
}

auto sum(auto... Terms) { return (Terms + ...) * 2; } // native

int main(int Count, char **) {
  auto Twice = [](auto X) { return X + X; }; // ran 2
  constexpr auto Half = [](double X) { return X / 2; };
  static_assert(Half(3) == 1.5);
  std::vector<double> Values;
  Values.emplace_back(lostDouble()) *= 1;
  auto [First, Second] = std::pair(0.5, 0.25f);
  printf("%a %a %a %d %a\n", series(Count + 2), Twice(First), Twice(Second),
         Twice(1), step<true>(0.1) + step<false>(std::numbers::pi));
  printf("%a %d\n", sum(0.1, 0.2), (First <=> 1.0) < 0); // native
  float Braced[3] = {1, 2, 3};
  Braced[0] = {}, Braced[1] = double{}, Braced[2] = {0.5f};
  printf("%a %a %a\n", Braced[0], Braced[1], Braced[2]);
  kept("member", Length<float>(lostFloat()).sign());
  kept("member", Length<double>(lostDouble()).sign());
  kept("span", std::span(Values)[0]);
  kept("generic", Half(std::span(Values).front()) * 2);
  kept("float", dot(-Pair<float>{lostFloat(), 0}, {-1, 0}));
  kept("double", dot(Pair<double>{.A = 0, .B = lostDouble()}, {0, 1}));
}
