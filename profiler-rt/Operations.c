// The operations that instrumented code reports, for either engine.
#include "Facts.h"

#include <errno.h>

/// What a float operation lost by rounding. Double holds it, or nearly.
AMP_INLINE double floatRoundOff(enum Operation Op, double A, double B,
                                double Result) {
  if (Op == Multiply)
    return A * B - Result;
  if (Op == Divide)
    return isinf(B) ? 0 : (A - Result * B) / B;
  if (Op == Subtract)
    B = -B;
  return fabs(A) > fabs(B) ? (A - Result) + B : (B - Result) + A;
}

AMP_INLINE AmpShadow noteArithmetic(AmpSite *Site, enum Operation Op,
                                    int Format, Shadowed A, Shadowed B,
                                    Shadowed Result) {
  const Shadowed Operands[] = {A, B};
  double RoundOff = 0;
  if (needsRoundOff(Site))
    RoundOff = Format == AmpFloat
                   ? floatRoundOff(Op, A.Value, B.Value, Result.Value)
                   : roundOffInFloat(Result.Value);
  return note(Site, (Instance){Op, Format, Format, 2, Operands, Result},
              RoundOff);
}

#ifdef AMP_LIMBS
#define AMP_OPERATION(Name, Op, Format)                                        \
  AMP_ARITHMETIC(amp_##Name) {                                                 \
    Shadowed Left = {A, ShadowA}, Right = {B, ShadowB};                        \
    --Site->Left;                                                              \
    return noteArithmetic(                                                     \
        Site, Op, Format, Left, Right,                                         \
        (Shadowed){Result, amp_shadow_arithmetic(Op, Left, Right)});           \
  }
#else
#define AMP_OPERATION(Name, Op, Format)                                        \
  __attribute__((noinline)) AMP_ARITHMETIC(amp_note_##Name) {                  \
    double X = ShadowA.Part, Y = ShadowB.Part;                                 \
    return noteArithmetic(Site, Op, Format, (Shadowed){A, ShadowA},            \
                          (Shadowed){B, ShadowB},                              \
                          (Shadowed){Result, {AMP_PART_##Name, 0}});           \
  }                                                                            \
  AMP_ARITHMETIC(amp_##Name) {                                                 \
    return amp_inline_##Name(Site, A, ShadowA, B, ShadowB, Result, 3);         \
  }
#endif

AMP_OPERATION(add_f, Add, AmpFloat)
AMP_OPERATION(sub_f, Subtract, AmpFloat)
AMP_OPERATION(mul_f, Multiply, AmpFloat)
AMP_OPERATION(div_f, Divide, AmpFloat)
AMP_OPERATION(add_d, Add, AmpDouble)
AMP_OPERATION(sub_d, Subtract, AmpDouble)
AMP_OPERATION(mul_d, Multiply, AmpDouble)
AMP_OPERATION(div_d, Divide, AmpDouble)

double amp_evaluate(enum Function Which, double A, double B, double C) {
  switch (Which) {
#define AMP_FUNCTION(Name, Operands, Mpfr)                                     \
  case Function_##Name:                                                        \
    return Name(AMP_OPERANDS_##Operands(A, B, C));
#include "Functions.def"
  }
  __builtin_unreachable();
}

static void noteFlip(AmpSite *Site, const Instance *Seen, double Result,
                     double Shadow) {
  AmpFacts *Facts = Site->Facts;
  if (Facts->Flips++)
    return;
  amp_keep(&Facts->Worst, Site, Seen);
  Facts->Worst.Result = Result;
  Facts->Worst.Shadow = Shadow;
}

AmpShadow amp_call(AmpSite *Site, int Format, int Function, double A,
                   AmpShadow ShadowA, double B, AmpShadow ShadowB, double C,
                   AmpShadow ShadowC, double Result) {
  static const unsigned char OperandCounts[] = {
#define AMP_FUNCTION(Name, Operands, Mpfr) Operands,
#include "Functions.def"
  };
  int *Errno = &errno, Saved = *Errno;
  const Shadowed Operands[] = {{A, ShadowA}, {B, ShadowB}, {C, ShadowC}};
  Instance Seen = {
      Call,     Format,
      Format,   OperandCounts[Function],
      Operands, {Result, amp_shadow_call(Format, Function, Operands, Result)}};
  // Like a branch, a rounding to an integer follows the program's own value.
  if (Function <= Function_trunc) {
    if (fabs(amp_shadow_error(Format, Seen.Result)) > 0)
      noteFlip(Site, &Seen, Result, amp_shadow_value(Format, Seen.Result));
    Seen.Result.Shadow = exactShadow(Format, Result);
  }
  --Site->Left;
  double RoundOff = 0;
  if (needsRoundOff(Site))
    RoundOff = Format == AmpFloat ? amp_evaluate(Function, A, B, C) - Result
                                  : roundOffInFloat(Result);
  *Errno = Saved;
  return note(Site, Seen, RoundOff);
}

AmpShadow amp_narrow(AmpSite *Site, double A, AmpShadow ShadowA,
                     double Result) {
  Shadowed Operand = {A, ShadowA};
  Shadowed Narrow = {Result, amp_shadow_narrow(Operand)};
  --Site->Left;
  return note(Site,
              (Instance){Convert, AmpFloat, AmpDouble, 1, &Operand, Narrow},
              A - Result);
}

AMP_INLINE AmpShadow noteConversion(AmpSite *Site, int Format, double A,
                                    Shadowed Result) {
  Shadowed Operand = {A, exactShadow(AmpDouble, A)};
  --Site->Left;
  return note(Site, (Instance){Convert, Format, AmpDouble, 1, &Operand, Result},
              roundOffInFloat(A));
}

AmpShadow amp_from_wider(AmpSite *Site, int Format, long double A,
                         double Result) {
  return noteConversion(Site, Format, (double)A,
                        (Shadowed){Result, amp_shadow_of(Format, A, Result)});
}

AmpShadow amp_from_integer(AmpSite *Site, int Format, long A, double Result) {
  if (A < -(1 << FLT_MANT_DIG) || A > 1 << FLT_MANT_DIG)
    return amp_from_wider(Site, Format, A, Result);
  return noteConversion(Site, Format, Result,
                        (Shadowed){Result, exactShadow(Format, Result)});
}

void amp_to_integer(AmpSite *Site, int Format, double A, AmpShadow ShadowA) {
  Shadowed Operand = {A, ShadowA};
  --Site->Left;
  noteProducer(Site, 0, ShadowA.Tag);
  if (!(fabs(A) < 0x1p52))
    return;
  // The shadow must lie from the integer up to the next one further from zero.
  double Whole = (long)A, Low = Whole > 0 ? Whole : Whole - 1;
  double High = Whole < 0 ? Whole : Whole + 1;
  int FromLow = amp_shadow_order(Format, Operand,
                                 (Shadowed){Low, exactShadow(Format, Low)});
  int FromHigh = amp_shadow_order(Format, Operand,
                                  (Shadowed){High, exactShadow(Format, High)});
  bool Below = FromLow == AmpLess || (FromLow == AmpEqual && Low != Whole);
  bool Above =
      FromHigh == AmpGreater || (FromHigh == AmpEqual && High != Whole);
  if (!Below && !Above)
    return;
  double Shadow = trunc(amp_shadow_value(Format, Operand));
  if (Shadow == Whole)
    Shadow += Above ? 1 : -1;
  noteFlip(Site, &(Instance){Convert, Format, Format, 1, &Operand, Operand},
           Whole, Shadow);
}

void amp_compare(AmpSite *Site, int Format, int Holds, double A,
                 AmpShadow ShadowA, double B, AmpShadow ShadowB) {
  Shadowed Left = {A, ShadowA}, Right = {B, ShadowB};
  --Site->Left;
  noteProducer(Site, 0, ShadowA.Tag);
  noteProducer(Site, 1, ShadowB.Tag);
  bool Result = orderOf(A, B) & Holds;
  bool Shadow = amp_shadow_order(Format, Left, Right) & Holds;
  if (AMP_RARELY(Result != Shadow))
    noteFlip(
        Site,
        &(Instance){Subtract, Format, Format, 2, (Shadowed[]){Left, Right}},
        Result, Shadow);
}

double amp_shown(int Format, double Value, AmpShadow Shadow) {
  return amp_run->Head.Reference
             ? amp_shadow_value(Format, (Shadowed){Value, Shadow})
             : Value;
}

double amp_perturb(double Value) {
  uint64_t Hash = amp_bits(fabs(Value));
  Hash = (Hash ^ Hash >> 30) * 0xbf58476d1ce4e5b9;
  Hash = (Hash ^ Hash >> 27) * 0x94d049bb133111eb;
  return Value * (1 + (int32_t)(Hash >> 32) * 0x1p-55);
}
