// The reference engine. A shadow holds its own limbs, and so can be copied and
// dropped like any value; MPFR works on them in place.
#include "Engine.h"

#include <mpfr.h>

enum { KindBias = 8 };

AMP_INLINE mpfr_prec_t precision(void) {
  return amp_run->Head.Precision ? amp_run->Head.Precision
                                 : AMP_LIMBS * GMP_NUMB_BITS;
}

/// Makes `Number` a place for a result, in the limbs of the shadow.
AMP_INLINE mpfr_ptr target(mpfr_ptr Number, AmpShadow *Shadow) {
  mpfr_custom_init_set(Number, MPFR_ZERO_KIND, 0, precision(), Shadow->Limbs);
  return Number;
}

AMP_INLINE void finish(AmpShadow *Shadow, mpfr_ptr Number) {
  Shadow->Kind = mpfr_custom_get_kind(Number) + KindBias;
  Shadow->Exponent = mpfr_regular_p(Number) ? mpfr_custom_get_exp(Number) : 0;
  Shadow->Tag = 0;
}

/// Makes `Number` the real's shadow, which an exact real first has to be given.
AMP_INLINE mpfr_ptr source(mpfr_ptr Number, Shadowed *Real) {
  AmpShadow *Shadow = &Real->Shadow;
  if (Shadow->Kind) {
    mpfr_custom_init_set(Number, Shadow->Kind - KindBias, Shadow->Exponent,
                         precision(), Shadow->Limbs);
  } else {
    mpfr_set_d(target(Number, Shadow), Real->Value, MPFR_RNDN);
  }
  return Number;
}

AmpShadow amp_constant(double Value, double Error, double Rest) {
  AmpShadow Shadow;
  mpfr_t Sum;
  mpfr_set_d(target(Sum, &Shadow), Rest, MPFR_RNDN);
  mpfr_add_d(Sum, Sum, Error, MPFR_RNDN);
  mpfr_add_d(Sum, Sum, Value, MPFR_RNDN);
  finish(&Shadow, Sum);
  return Shadow;
}

AmpShadow amp_negate(AmpShadow Shadow) {
  if (Shadow.Kind)
    Shadow.Kind = 2 * KindBias - Shadow.Kind;
  return Shadow;
}

double amp_shadow_value(int Format, Shadowed Real) {
  (void)Format;
  mpfr_t Number;
  return mpfr_get_d(source(Number, &Real), MPFR_RNDN);
}

double amp_shadow_error(int Format, Shadowed Real) {
  (void)Format;
  const AmpShadow *Shadow = &Real.Shadow;
  if (!Shadow->Kind)
    return Real.Value - Real.Value;
  int Kind = Shadow->Kind - KindBias;
  if (__builtin_abs(Kind) == MPFR_REGULAR_KIND &&
      __builtin_labs(Shadow->Exponent) < 800) {
    // Every operation asks for this, and the top two limbs nearly always tell.
    unsigned Top = (precision() - 1) / GMP_NUMB_BITS;
    uint64_t High = Shadow->Limbs[Top], Low = Top ? Shadow->Limbs[Top - 1] : 0;
    double Unit = fromBits((uint64_t)(Kind < 0) << 63 |
                           (uint64_t)(Shadow->Exponent - 53 + 1023) << 52);
    double Error = ((int64_t)(High >> 11) * Unit - Real.Value) +
                   (int64_t)((High & 0x7ff) << 42 | Low >> 22) * 0x1p-53 * Unit;
    if (fabs(Error) > 0x1p-24 * fabs(Unit) || (Top <= 1 && !(Low << 42)))
      return Error;
  }
  mpfr_t Number;
  MPFR_DECL_INIT(Error, 53);
  mpfr_sub_d(Error, source(Number, &Real), Real.Value, MPFR_RNDN);
  return mpfr_get_d(Error, MPFR_RNDN);
}

int amp_shadow_order(int Format, Shadowed A, Shadowed B) {
  (void)Format;
  mpfr_t X, Y;
  return mpfr_unordered_p(source(X, &A), source(Y, &B))
             ? AmpUnordered
             : orderOf(mpfr_cmp(X, Y), 0);
}

AmpShadow amp_shadow_arithmetic(enum Operation Op, Shadowed A, Shadowed B) {
  static int (*const Operators[])(mpfr_ptr, mpfr_srcptr, mpfr_srcptr,
                                  mpfr_rnd_t) = {mpfr_add, mpfr_sub, mpfr_mul,
                                                 mpfr_div};
  AmpShadow Shadow;
  mpfr_t X, Y, Result;
  Operators[Op](target(Result, &Shadow), source(X, &A), source(Y, &B),
                MPFR_RNDN);
  finish(&Shadow, Result);
  return Shadow;
}

AmpShadow amp_shadow_narrow(Shadowed Real) {
  mpfr_t Number;
  finish(&Real.Shadow, source(Number, &Real));
  return Real.Shadow;
}

AmpShadow amp_shadow_of(int Format, long double Exact, double Value) {
  (void)Format, (void)Value;
  AmpShadow Shadow;
  mpfr_t Number;
  mpfr_set_ld(target(Number, &Shadow), Exact, MPFR_RNDN);
  finish(&Shadow, Number);
  return Shadow;
}

static int scale(mpfr_ptr Result, mpfr_srcptr X, mpfr_srcptr Exponent,
                 mpfr_rnd_t Rounding) {
  return mpfr_mul_2si(Result, X, mpfr_get_si(Exponent, Rounding), Rounding);
}

static int logGamma(mpfr_ptr Result, mpfr_srcptr X, mpfr_rnd_t Rounding) {
  int Sign;
  return mpfr_lgamma(Result, &Sign, X, Rounding);
}

AmpShadow amp_shadow_call(int Format, enum Function Which, const Shadowed In[3],
                          double Value) {
  (void)Format, (void)Value;
  Shadowed A = In[0], B = In[1], C = In[2];
  AmpShadow Shadow;
  mpfr_t X, Y, Z, Result;
  target(Result, &Shadow);
  switch (Which) {
#define AMP_FUNCTION(Name, Operands, Mpfr)                                     \
  case Function_##Name:                                                        \
    (Mpfr)(                                                                    \
        Result,                                                                \
        AMP_OPERANDS_##Operands(source(X, &A), source(Y, &B), source(Z, &C)),  \
        MPFR_RNDN);                                                            \
    break;
#include "Functions.def"
  }
  finish(&Shadow, Result);
  return Shadow;
}
