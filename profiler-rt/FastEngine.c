// Shadows of libm calls in the fast engine. A float's is the call in double. A
// double's needs more bits: the common functions are computed in pairs of
// doubles, to about 68 bits, and the rest in long double.
#include "Engine.h"

typedef struct {
  double High, Low;
} Pair;

static Pair sumOf(double A, double B) {
  return (Pair){A + B, amp_lost(A, B, A + B)};
}

static Pair negate(Pair A) { return (Pair){-A.High, -A.Low}; }

/// Neither this nor `multiply` renormalises, since `Low` stays small enough.
static Pair add(Pair A, Pair B) {
  Pair Sum = sumOf(A.High, B.High);
  return (Pair){Sum.High, Sum.Low + (A.Low + B.Low)};
}

static Pair multiply(Pair A, Pair B) {
  double High = A.High * B.High;
  return (Pair){High, amp_residue(A.High, B.High, High) +
                          (A.High * B.Low + A.Low * (B.High + B.Low))};
}

static Pair divide(Pair A, double B) {
  double High = A.High / B;
  return (Pair){High, (A.Low - amp_residue(High, B, A.High)) / B};
}

static Pair normalise(Pair A) { return sumOf(A.High, A.Low); }

enum { Steps = 128 };
static const double LogTwo[] = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56,
                                0x1.7b57a079a1934p-111};
static const double Pi[] = {0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53,
                            -0x1.f1976b7ed8fbcp-109};
/// 2^(I/Steps), and the sine of pi I/Steps.
static Pair Powers[Steps], Sines[2 * Steps];

static Pair stepsOf(const double Period[3], int Count) {
  return multiply((Pair){Period[0], Period[1]}, (Pair){1.0 * Count / Steps, 0});
}

__attribute__((constructor(101))) static void fillTables(void) {
  for (int I = 0; I < Steps; ++I) {
    Pair X = stepsOf(LogTwo, I), Sum = {1, 0};
    for (int N = 24; N > 0; --N)
      Sum = add((Pair){1, 0}, divide(multiply(Sum, X), N));
    Powers[I] = normalise(Sum);
  }
  for (int I = 1; I <= Steps / 2; ++I) {
    Pair X = stepsOf(Pi, I), Square = negate(multiply(X, X)), Sum = {1, 0};
    for (int N = 32; N > 0; N -= 2)
      Sum = add((Pair){1, 0}, divide(multiply(Sum, Square), N * (N + 1)));
    Pair Sine = I == Steps / 2 ? (Pair){1, 0} : normalise(multiply(Sum, X));
    Sines[I] = Sines[Steps - I] = Sine;
    Sines[Steps + I] = Sines[2 * Steps - I] = negate(Sine);
  }
}

/// X less the nearest multiple of Period / Steps, which is counted in `Count`.
AMP_INLINE Pair reduce(Pair X, const double Period[3], long *Count) {
  double Nearest = X.High * (Steps / Period[0]) + 0x1.8p52 - 0x1.8p52;
  *Count = (long)Nearest;
  double Share = Nearest / Steps, Second = Share * Period[1];
  Pair Rest = sumOf(-amp_residue(Share, Period[0], X.High), -Second);
  Rest.Low -= amp_residue(Share, Period[1], Second) + Share * Period[2];
  return normalise(add(Rest, (Pair){X.Low, 0}));
}

/// For |X| up to 600.
static Pair exponential(Pair X) {
  long Count;
  Pair Rest = reduce(X, LogTwo, &Count);
  double T = Rest.High;
  Pair Half = multiply(Rest, (Pair){T / 2, Rest.Low / 2});
  Half.Low += T * T * T *
              (1. / 6 + T * (1. / 24 + T * (1. / 120)) +
               T * T * T * (1. / 720 + T * (1. / 5040)));
  Pair Power = Powers[Count & (Steps - 1)];
  Pair Sum = add(Power, multiply(Power, add(Rest, Half)));
  double Scale = fromBits((uint64_t)((Count >> 7) + 1023) << 52);
  return (Pair){Sum.High * Scale, Sum.Low * Scale};
}

/// One step of Newton's method from the logarithm in double.
static Pair logarithm(Pair X, double Guess) {
  Pair One = multiply(X, exponential((Pair){-Guess, 0}));
  double Step = (One.High - 1) + One.Low;
  return (Pair){Guess, Step - Step * Step / 2};
}

/// The sine of X plus `Shift` steps, for |X| up to a million.
static Pair sine(Pair X, int Shift) {
  long Count;
  Pair Rest = reduce(X, Pi, &Count), Square = multiply(Rest, Rest);
  double S = Square.High;
  Pair Cosine = {-S / 2, -Square.Low / 2 +
                             S * S * (1. / 24 - S * (1. / 720 - S / 40320))};
  Rest.Low -= Rest.High * S * (1. / 6 - S * (1. / 120 - S * (1. / 5040)));
  Pair Near = Sines[(Count + Shift) & (2 * Steps - 1)];
  Pair Slope = Sines[(Count + Shift + Steps / 2) & (2 * Steps - 1)];
  return add(Near, add(multiply(Slope, Rest), multiply(Near, Cosine)));
}

static bool isModerate(double X) { return X > 0x1p-800 && X < 0x1p800; }

static bool isLess(Pair A, Pair B) { return A.High - B.High < B.Low - A.Low; }

/// False where this way does not serve.
AMP_INLINE bool inPairs(enum Function Which, const Shadowed In[3],
                        double Result, Pair *Out) {
  Pair X = sumOf(In[0].Value, In[0].Shadow->Part);
  Pair Y = sumOf(In[1].Value, In[1].Shadow->Part);
  // The program's own result is a good guess while the shadow is near.
  bool IsNear = fabs(In[0].Shadow->Part) < 0x1p-36 * In[0].Value;
  switch (Which) {
  case Function_sqrt: {
    double Root = IsNear ? Result : sqrt(X.High);
    *Out = (Pair){Root, (X.Low - amp_residue(Root, Root, X.High)) / (2 * Root)};
    return isModerate(X.High);
  }
  case Function_fabs:
    *Out = X.High < 0 ? negate(X) : X;
    return true;
  case Function_fmax:
  case Function_fmin:
    *Out = isLess(X, Y) == (Which == Function_fmin) ? X : Y;
    return isfinite(X.High + Y.High);
  case Function_fma:
    *Out = add(multiply(X, Y), sumOf(In[2].Value, In[2].Shadow->Part));
    return isfinite(Out->Low);
  case Function_exp:
    if (!(fabs(X.High) < 600))
      return false;
    *Out = exponential(X);
    return true;
  case Function_log:
    if (!isModerate(X.High))
      return false;
    *Out = logarithm(X, IsNear ? Result : log(X.High));
    return true;
  case Function_pow: {
    if (Y.High == 2 && Y.Low == 0) {
      *Out = multiply(X, X);
      return isfinite(Out->Low);
    }
    if (!isModerate(X.High))
      return false;
    Pair Power = normalise(multiply(Y, logarithm(X, log(X.High))));
    if (!(fabs(Power.High) < 600))
      return false;
    *Out = exponential(Power);
    // An exact power, such as 10^3, must show no error.
    if (fabs((Out->High - Result) + Out->Low) < 0x1p-72 * Result)
      *Out = (Pair){Result, 0};
    return true;
  }
  case Function_sin:
  case Function_cos:
    if (!(fabs(X.High) < 1e6))
      return false;
    *Out = sine(X, Which == Function_cos ? Steps / 2 : 0);
    return true;
  default:
    return false;
  }
}

static long double inLongDouble(enum Function Which, const Shadowed In[3]) {
  long double A = (long double)In[0].Value + In[0].Shadow->Part;
  long double B = (long double)In[1].Value + In[1].Shadow->Part;
  long double C = (long double)In[2].Value + In[2].Shadow->Part;
  // The sign of a zero matters to atan2 and copysign.
  if (In[0].Shadow->Part == 0)
    A = In[0].Value;
  if (In[1].Shadow->Part == 0)
    B = In[1].Value;
  switch (Which) {
#define AMP_FUNCTION(Name, Operands, Mpfr)                                     \
  case Function_##Name:                                                        \
    return Name##l(AMP_OPERANDS_##Operands(A, B, C));
#include "Functions.def"
  }
  __builtin_unreachable();
}

AmpShadow amp_shadow_call(int Format, enum Function Which, const Shadowed In[3],
                          double Result) {
  if (Format == AmpFloat)
    return (AmpShadow){amp_evaluate(Which, In[0].Shadow->Part,
                                    In[1].Shadow->Part, In[2].Shadow->Part),
                       0};
  Pair Exact;
  if (inPairs(Which, In, Result, &Exact))
    return (AmpShadow){(Exact.High - Result) + Exact.Low, 0};
  return amp_shadow_of(Format, inLongDouble(Which, In), Result);
}
