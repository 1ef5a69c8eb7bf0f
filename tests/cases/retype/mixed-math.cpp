//! leave wide
#include <cmath>
#include <cstdio>

int main() {
  int exponent;
  double wide = 12.75;
  double whole; //> float whole;
  double x = std::modf(wide, &whole); //> float x = std::modf(static_cast<float>(wide), &whole);
  x = std::frexp(x * 3.1, &exponent); //> x = std::frexp(x * 3.1f, &exponent);
  x = std::ldexp(x + whole, 2);
  std::printf("%.9g %d %ld\n", x, exponent, std::lround(x));
}
