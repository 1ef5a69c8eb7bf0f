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

AMP_INLINE void settle(AmpShadow *Shadow, mpfr_ptr Number) {
  Shadow->Kind = mpfr_custom_get_kind(Number) + KindBias;
  Shadow->Exponent = mpfr_regular_p(Number) ? mpfr_custom_get_exp(Number) : 0;
  Shadow->Tag = 0;
}

/// A number that may need limbs of its own.
typedef struct {
  mpfr_t Number;
  AmpShadow Spare;
} Source;

/// The real's shadow, which an exact real first has to be given.
AMP_INLINE mpfr_ptr source(Source *Room, Shadowed Real) {
  const AmpShadow *Shadow = Real.Shadow;
  long Exponent = amp_exponent(fabs(Real.Value));
  if (Shadow->Kind) {
    mpfr_custom_init_set(Room->Number, Shadow->Kind - KindBias,
                         Shadow->Exponent, precision(), (void *)Shadow->Limbs);
  } else if (Exponent == 0 || Exponent == 0x7ff) {
    mpfr_set_d(target(Room->Number, &Room->Spare), Real.Value, MPFR_RNDN);
  } else {
    // Several times faster than mpfr_set_d.
    unsigned Top = (precision() - 1) / GMP_NUMB_BITS;
    for (unsigned I = 0; I < AMP_LIMBS; ++I)
      Room->Spare.Limbs[I] =
          I == Top ? amp_bits(Real.Value) << 11 | 1ul << 63 : 0;
    mpfr_custom_init_set(
        Room->Number, Real.Value < 0 ? -MPFR_REGULAR_KIND : MPFR_REGULAR_KIND,
        Exponent - 1022, precision(), Room->Spare.Limbs);
  }
  return Room->Number;
}

/// Loops ask for the same few again and again.
AmpShadow amp_constant(double Value, double Error, double Rest) {
  static __thread struct {
    double Value, Error;
    AmpShadow Shadow;
  } Cache[32];
  __auto_type Known = &Cache[amp_bits(Error) * 0x9e3779b97f4a7c15 >> 59];
  if (Known->Value != Value || Known->Error != Error || !Known->Shadow.Kind) {
    mpfr_t Sum;
    mpfr_set_d(target(Sum, &Known->Shadow), Rest, MPFR_RNDN);
    mpfr_add_d(Sum, Sum, Error, MPFR_RNDN);
    mpfr_add_d(Sum, Sum, Value, MPFR_RNDN);
    settle(&Known->Shadow, Sum);
    Known->Value = Value;
    Known->Error = Error;
  }
  return Known->Shadow;
}

AmpShadow amp_negate(AmpShadow Shadow) {
  if (Shadow.Kind)
    Shadow.Kind = 2 * KindBias - Shadow.Kind;
  return Shadow;
}

double amp_shadow_value(int Format, Shadowed Real) {
  (void)Format;
  Source Room;
  return mpfr_get_d(source(&Room, Real), MPFR_RNDN);
}

double amp_shadow_error(int Format, Shadowed Real) {
  (void)Format;
  const AmpShadow *Shadow = Real.Shadow;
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
  Source Room;
  MPFR_DECL_INIT(Error, 53);
  mpfr_sub_d(Error, source(&Room, Real), Real.Value, MPFR_RNDN);
  return mpfr_get_d(Error, MPFR_RNDN);
}

int amp_shadow_order(int Format, Shadowed A, Shadowed B) {
  (void)Format;
  Source X, Y;
  return (mpfr_unordered_p)(source(&X, A), source(&Y, B))
             ? AmpUnordered
             : orderOf(mpfr_cmp(X.Number, Y.Number), 0);
}

void amp_shadow_arithmetic(AmpShadow *Shadow, int Op, Shadowed A, Shadowed B) {
  static int (*const Operators[])(mpfr_ptr, mpfr_srcptr, mpfr_srcptr,
                                  mpfr_rnd_t) = {mpfr_add, mpfr_sub, mpfr_mul,
                                                 mpfr_div};
  Source X, Y;
  mpfr_t Result;
  Operators[Op](target(Result, Shadow), source(&X, A), source(&Y, B),
                MPFR_RNDN);
  settle(Shadow, Result);
}

AmpShadow amp_shadow_narrow(Shadowed Real) {
  if (Real.Shadow->Kind)
    return *Real.Shadow;
  Source Exact;
  settle(&Exact.Spare, source(&Exact, Real));
  return Exact.Spare;
}

AmpShadow amp_shadow_of(int Format, long double Exact, double Value) {
  (void)Format, (void)Value;
  AmpShadow Shadow;
  mpfr_t Number;
  mpfr_set_ld(target(Number, &Shadow), Exact, MPFR_RNDN);
  settle(&Shadow, Number);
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
  AmpShadow Shadow;
  Source X, Y, Z;
  mpfr_t Result;
  target(Result, &Shadow);
  switch (Which) {
#define AMP_FUNCTION(Name, Operands, Mpfr)                                     \
  case Function_##Name:                                                        \
    (Mpfr)(Result,                                                             \
           AMP_OPERANDS_##Operands(source(&X, In[0]), source(&Y, In[1]),       \
                                   source(&Z, In[2])),                         \
           MPFR_RNDN);                                                         \
    break;
#include "Functions.def"
  }
  settle(&Shadow, Result);
  return Shadow;
}
