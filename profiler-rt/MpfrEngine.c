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

/// In one store, since the caller's copy would have to wait for several.
AMP_INLINE void settle(AmpShadow *Shadow, mpfr_ptr Number, unsigned Tag) {
  typedef uint64_t Words
      __attribute__((vector_size(16), aligned(8), may_alias));
  uint64_t Kind = mpfr_custom_get_kind(Number) + KindBias;
  _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "Kind comes first");
  *(volatile Words *)&Shadow->Exponent =
      (Words){mpfr_custom_get_exp(Number), Kind | (uint64_t)Tag << 32};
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
    settle(&Known->Shadow, Sum, 0);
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

__attribute__((noinline)) static double exactError(Shadowed Real) {
  Source Room;
  MPFR_DECL_INIT(Error, 53);
  mpfr_sub_d(Error, source(&Room, Real), Real.Value, MPFR_RNDN);
  return mpfr_get_d(Error, MPFR_RNDN);
}

/// Every operation asks for this, and the top 105 bits nearly always tell.
AMP_INLINE double errorOf(Shadowed Real) {
  const AmpShadow *Shadow = Real.Shadow;
  int Kind = Shadow->Kind - KindBias;
  if (!Shadow->Kind)
    return Real.Value - Real.Value;
  if (__builtin_abs(Kind) == MPFR_ZERO_KIND)
    return -Real.Value;
  if (__builtin_abs(Kind) != MPFR_REGULAR_KIND ||
      __builtin_labs(Shadow->Exponent) > 800)
    return exactError(Real);
  unsigned Top = (precision() - 1) / GMP_NUMB_BITS;
  uint64_t High = Shadow->Limbs[Top], Low = Top ? Shadow->Limbs[Top - 1] : 0;
  uint64_t Scale = (uint64_t)(Kind < 0) << 63 | (Shadow->Exponent + 1022) << 52;
  // The weight of the last bit that a double takes of the shadow.
  uint64_t Unit = Scale - (52ul << 52);
  double Rest =
      fromBits(Unit | (High & 0x7ff) << 41 | Low >> 23) - fromBits(Unit);
  double Error = (fromBits(Scale | High << 1 >> 12) - Real.Value) + Rest;
  return fabs(Error) > 0x1p-24 * fabs(fromBits(Unit)) ||
                 (Top <= 1 && !(Low << 41))
             ? Error
             : exactError(Real);
}

double amp_shadow_error(int Format, Shadowed Real) {
  (void)Format;
  return errorOf(Real);
}

int amp_shadow_order(int Format, Shadowed A, Shadowed B) {
  (void)Format;
  Source X, Y;
  return (mpfr_unordered_p)(source(&X, A), source(&Y, B))
             ? AmpUnordered
             : orderOf(mpfr_cmp(X.Number, Y.Number), 0);
}

double amp_shadow_arithmetic(AmpShadow *Shadow, double Value, unsigned Tag,
                             int Op, Shadowed A, Shadowed B) {
  static int (*const Operators[])(mpfr_ptr, mpfr_srcptr, mpfr_srcptr,
                                  mpfr_rnd_t) = {mpfr_add, mpfr_sub, mpfr_mul,
                                                 mpfr_div};
  Source X, Y;
  mpfr_t Number;
  Operators[Op](target(Number, Shadow), source(&X, A), source(&Y, B),
                MPFR_RNDN);
  settle(Shadow, Number, Tag);
  return errorOf((Shadowed){Value, Shadow});
}

AmpShadow amp_shadow_narrow(Shadowed Real) {
  if (Real.Shadow->Kind)
    return *Real.Shadow;
  Source Exact;
  settle(&Exact.Spare, source(&Exact, Real), 0);
  return Exact.Spare;
}

AmpShadow amp_shadow_of(int Format, long double Exact, double Value) {
  (void)Format, (void)Value;
  AmpShadow Shadow;
  mpfr_t Number;
  mpfr_set_ld(target(Number, &Shadow), Exact, MPFR_RNDN);
  settle(&Shadow, Number, 0);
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
  settle(&Shadow, Result, 0);
  return Shadow;
}
