#include "Constants.h"
#include "amp/analysis/Polynomial.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace amp::operators {
namespace {

/// As the lines of an initialiser.
std::string listOf(const std::vector<uint64_t> &Words, const Binary &Format) {
  size_t PerLine = Format.Width > 32 ? 3 : 5;
  std::string Text;
  for (auto [Index, Word] : llvm::enumerate(Words))
    Text += fmt::format("{}{}{:#x}u", Index ? "," : "",
                        Index % PerLine ? " " : "\n      ", Word);
  return Text;
}

/// The magnitudes of the coefficients, whose signs alternate.
std::string termsOf(const Approximation &Wanted, const Binary &Format) {
  double Bound = std::ldexp(1, -static_cast<int>(Format.Precision + 4));
  std::vector<uint64_t> Words;
  Polynomial Found = fitWithin(Wanted, Bound).value_or(Polynomial{});
  for (const Precise &Each : Found.Coefficients)
    Words.push_back((Each < 0 ? -Each : Each)
                        .toUnsignedFixed(static_cast<int>(Format.Width)));
  return listOf(Words, Format);
}

/// The first words after the point of `Numerator` / pi, which is below 1.
std::string wordsOverPi(double Numerator, unsigned Count,
                        const Binary &Format) {
  mpfr_t Rest;
  mpfr_init2(Rest, mpfr_prec_t{Count + 2} * Format.Width + 64);
  mpfr_const_pi(Rest, MPFR_RNDN);
  mpfr_d_div(Rest, Numerator, Rest, MPFR_RNDN);
  std::vector<uint64_t> Words;
  while (Words.size() < Count) {
    mpfr_mul_2ui(Rest, Rest, Format.Width, MPFR_RNDN);
    Words.push_back(mpfr_get_uj(Rest, MPFR_RNDZ));
    mpfr_frac(Rest, Rest, MPFR_RNDN);
  }
  mpfr_clear(Rest);
  return listOf(Words, Format);
}

} // namespace

Placeholders sincosConstants(const Binary &Format) {
  Precise Octant = Precise::of(mpfr_const_pi).scaled(-2);
  Approximation Sine{
      [&](const Precise &U) { return Precise::of(mpfr_sin, U * Octant); }, 0, 1,
      ErrorKind::Relative, OddPowers};
  Approximation Versine{
      [&](const Precise &U) { return 1 - Precise::of(mpfr_cos, U * Octant); },
      0, 1, ErrorKind::Absolute, Powers{2, 2}};
  unsigned ExponentBits = Format.Width - Format.Precision;
  // The reduction of the largest number starts at this bit.
  unsigned LastPlace = (1U << (ExponentBits - 1)) + ExponentBits;
  return {{"SINE_TERMS", termsOf(Sine, Format)},
          {"COSINE_TERMS", termsOf(Versine, Format)},
          {"TWO_OVER_PI", wordsOverPi(2, 2, Format)},
          {"ONE_OVER_TWO_PI",
           wordsOverPi(0.5, LastPlace / Format.Width + 3, Format)}};
}

} // namespace amp::operators
