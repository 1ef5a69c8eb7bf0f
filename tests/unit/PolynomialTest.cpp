#include "amp/analysis/Polynomial.h"
#include "Catch.h"

#include <cmath>

using namespace amp;

namespace {

Precise sine(const Precise &X) { return Precise::of(mpfr_sin, X); }
Precise exponential(const Precise &X) { return Precise::of(mpfr_exp, X); }

/// On points that the fit has not seen.
double measuredError(const Approximation &Wanted, const Polynomial &Found) {
  double Largest = 0;
  for (double Part = 0.0001; Part < 1; Part += 0.000731) {
    Precise X = std::lerp(Wanted.Low, Wanted.High, Part);
    Precise Error = Found(X) - Wanted.Target(X);
    if (Wanted.Kind == ErrorKind::Relative)
      Error = Error / (Wanted.Scale ? Wanted.Scale : Wanted.Target)(X);
    Largest = std::max(Largest, std::abs(Error.toDouble()));
  }
  return Largest;
}

} // namespace

TEST_CASE("polynomial: the best fit to a power is Chebyshev's") {
  // x^5 - T5(x)/16
  Polynomial Found =
      fitDegree({[](auto &X) { return X * X * X * X * X; }, -1, 1}, 4);
  CHECK(Found.Error == Approx(1.0 / 16).epsilon(0.005));
  CHECK(Found.Coefficients[1].toDouble() == Approx(-5.0 / 16).epsilon(0.005));
  CHECK(Found.Coefficients[3].toDouble() == Approx(20.0 / 16).epsilon(0.005));
}

TEST_CASE("polynomial: a bound is met at the lowest degree, and stated") {
  const Approximation Problems[] = {
      {sine, -0.79, 0.79, ErrorKind::Relative, OddPowers},
      {sine, 0, 1.6, ErrorKind::Absolute, OddPowers},
      {[](auto &X) { return sine(X) / X; }, -1, 1, {}, EvenPowers},
      {exponential, -0.35, 0.35, ErrorKind::Relative},
      {exponential, 2, 3},
      {[](auto &X) { return exponential(X) - 1; },
       -0.5,
       0.5,
       ErrorKind::Relative,
       {1, 1},
       exponential}};
  for (const Approximation &Wanted : Problems)
    for (double Bound : {1e-3, 1e-8, 1e-20}) {
      std::optional<Polynomial> Found = fitWithin(Wanted, Bound);
      REQUIRE(Found);
      CHECK(Found->Error <= Bound);
      double Measured = measuredError(Wanted, *Found);
      CHECK(Measured <= Found->Error);
      CHECK(Measured > 0.98 * Found->Error);
      CHECK(fitDegree(Wanted, Found->degree() - 1).Error > Bound);
    }
}

TEST_CASE("polynomial: what no degree can fit is refused") {
  CHECK_FALSE(fitWithin(
      {[](auto &X) { return Precise::of(mpfr_sqrt, X); }, 0, 1}, 1e-6, 6));
}

TEST_CASE("polynomial: rounded coefficients are judged again") {
  Approximation Wanted{exponential, 0, 1};
  Polynomial Found = fitDegree(Wanted, 8);
  for (Precise &Each : Found.Coefficients)
    Each = Precise(std::round(Each.scaled(12).toDouble())).scaled(-12);
  CHECK(errorOf(Wanted, Found) ==
        Approx(measuredError(Wanted, Found)).epsilon(0.01));
  CHECK(Precise::of(mpfr_const_pi).toUnsignedFixed(62) == 0xc90fdaa22168c235);
}
