// What the two engines provide: arithmetic on shadows. Which one is compiled
// follows from AMP_LIMBS.
#pragma once

#include "Runtime.h"

enum Function {
#define AMP_FUNCTION(Name, Operands, Mpfr) Function_##Name,
#include "Functions.def"
};

#define AMP_OPERANDS_1(A, B, C) A
#define AMP_OPERANDS_2(A, B, C) A, B
#define AMP_OPERANDS_3(A, B, C) A, B, C

/// A libm function in double.
AMP_INLINE double amp_evaluate(enum Function Which, double A, double B,
                               double C) {
  switch (Which) {
#define AMP_FUNCTION(Name, Operands, Mpfr)                                     \
  case Function_##Name:                                                        \
    return Name(AMP_OPERANDS_##Operands(A, B, C));
#include "Functions.def"
  }
  __builtin_unreachable();
}

AmpShadow amp_shadow_call(int Format, enum Function Which,
                          const Shadowed Operands[3], double Result);

/// Without branches, which could not be predicted.
AMP_INLINE int orderOf(double A, double B) {
  return (A < B) * AmpLess | (A == B) * AmpEqual | (A > B) * AmpGreater |
         isunordered(A, B) * AmpUnordered;
}

#ifdef AMP_LIMBS
/// The shadow, rounded to double.
double amp_shadow_value(int Format, Shadowed Real);
/// The shadow less the value.
double amp_shadow_error(int Format, Shadowed Real);
int amp_shadow_order(int Format, Shadowed A, Shadowed B);
/// Sets the shadow of a result, and gives its error.
double amp_shadow_arithmetic(AmpShadow *Shadow, double Value, unsigned Tag,
                             int Op, Shadowed A, Shadowed B);
AmpShadow amp_shadow_narrow(Shadowed Real);
AmpShadow amp_shadow_of(int Format, long double Exact, double Value);
#else
AMP_INLINE double amp_shadow_value(int Format, Shadowed Real) {
  // Adding a zero would lose the sign of one.
  return Format == AmpFloat       ? Real.Shadow->Part
         : Real.Shadow->Part == 0 ? Real.Value
                                  : Real.Value + Real.Shadow->Part;
}

AMP_INLINE double amp_shadow_error(int Format, Shadowed Real) {
  return Format == AmpFloat ? Real.Shadow->Part - Real.Value
                            : Real.Shadow->Part;
}

AMP_INLINE int amp_shadow_order(int Format, Shadowed A, Shadowed B) {
  if (Format == AmpFloat)
    return orderOf(A.Shadow->Part, B.Shadow->Part);
  return orderOf(A.Value == B.Value ? 0 : A.Value - B.Value,
                 B.Shadow->Part - A.Shadow->Part);
}

AMP_INLINE AmpShadow amp_shadow_narrow(Shadowed Real) {
  return (AmpShadow){amp_shadow_value(AmpDouble, Real), 0};
}

AMP_INLINE AmpShadow amp_shadow_of(int Format, long double Exact,
                                   double Value) {
  return (AmpShadow){Format == AmpFloat ? Exact : Exact - Value, 0};
}
#endif
