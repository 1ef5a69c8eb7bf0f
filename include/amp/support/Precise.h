// A real number of 256 bits, on MPFR, with the operators of a double.
#pragma once

#include <compare>
#include <cstdint>
#include <mpfr.h>

namespace amp {

class Precise {
public:
  Precise(double Initial = 0) {
    mpfr_custom_init_set(Value, MPFR_ZERO_KIND, 0, Bits, Limbs);
    mpfr_set_d(Value, Initial, MPFR_RNDN);
  }
  Precise(const Precise &Other) : Precise() { *this = Other; }
  Precise &operator=(const Precise &Other) {
    mpfr_set(Value, Other.Value, MPFR_RNDN);
    return *this;
  }

  /// Any function of MPFR: `Precise::of(mpfr_sin, X)`, or with no argument
  /// `Precise::of(mpfr_const_pi)`.
  template <typename Function, typename... Arguments>
  static Precise of(Function Compute, const Arguments &...Given) {
    Precise Result;
    Compute(Result.Value, static_cast<const Precise &>(Given).Value...,
            MPFR_RNDN);
    return Result;
  }

  double toDouble() const { return mpfr_get_d(Value, MPFR_RNDN); }
  /// The integer nearest to this times 2^`FractionBits`, which must fit.
  uint64_t toUnsignedFixed(int FractionBits) const {
    return mpfr_get_uj(scaled(FractionBits).Value, MPFR_RNDN);
  }
  /// Times 2^`Exponent`.
  Precise scaled(int Exponent) const {
    Precise Result;
    mpfr_mul_2si(Result.Value, Value, Exponent, MPFR_RNDN);
    return Result;
  }

  Precise operator-() const { return of(mpfr_neg, *this); }
  friend Precise operator+(const Precise &A, const Precise &B) {
    return of(mpfr_add, A, B);
  }
  friend Precise operator-(const Precise &A, const Precise &B) {
    return of(mpfr_sub, A, B);
  }
  friend Precise operator*(const Precise &A, const Precise &B) {
    return of(mpfr_mul, A, B);
  }
  friend Precise operator/(const Precise &A, const Precise &B) {
    return of(mpfr_div, A, B);
  }
  friend bool operator==(const Precise &A, const Precise &B) {
    return mpfr_equal_p(A.Value, B.Value);
  }
  friend std::partial_ordering operator<=>(const Precise &A, const Precise &B) {
    if (mpfr_unordered_p(A.Value, B.Value))
      return std::partial_ordering::unordered;
    return mpfr_cmp(A.Value, B.Value) <=> 0;
  }

private:
  static constexpr int Bits = 256;
  mpfr_t Value;
  mp_limb_t Limbs[Bits / GMP_NUMB_BITS];
};

} // namespace amp
