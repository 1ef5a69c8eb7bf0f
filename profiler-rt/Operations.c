// The operations that instrumented code reports, for either engine.
#include "Facts.h"

#include <errno.h>

AMP_INLINE void noteArithmetic(AmpSite *Site, int Op, int Format, Shadowed A,
                               Shadowed B, double Result, AmpShadow *Shadow) {
  double RoundOff = needsRoundOff(Site)
                        ? amp_round_off(Op, Format, A.Value, B.Value, Result)
                        : 0;
  finish(Site, &(Instance){Op, Format, Format, 2, {A, B}, {Result, Shadow}},
         RoundOff, Shadow);
}

#ifdef AMP_LIMBS
#define AMP_OPERATION(Name, Op, Format)                                        \
  AMP_ARITHMETIC(amp_##Name) {                                                 \
    Shadowed Left = {A, &ShadowA}, Right = {B, &ShadowB};                      \
    AmpShadow Shadow;                                                          \
    double Error =                                                             \
        amp_shadow_arithmetic(&Shadow, Result, Site->Tag, Op, Left, Right);    \
    if (AMP_RARELY(amp_is_due(Site) || ShadowA.Tag != Site->From[0] ||         \
                   ShadowB.Tag != Site->From[1] ||                             \
                   amp_is_news(Site, Op, A, B, Result, Error)))                \
      noteArithmetic(Site, Op, Format, Left, Right, Result, &Shadow);          \
    return Shadow;                                                             \
  }
#else
#define AMP_OPERATION(Name, Op, Format)                                        \
  __attribute__((noinline)) AMP_ARITHMETIC(amp_note_##Name) {                  \
    double X = ShadowA.Part, Y = ShadowB.Part;                                 \
    AmpShadow Shadow = {AMP_PART_##Name, 0};                                   \
    noteArithmetic(Site, Op, Format, (Shadowed){A, &ShadowA},                  \
                   (Shadowed){B, &ShadowB}, Result, &Shadow);                  \
    return Shadow;                                                             \
  }                                                                            \
  AMP_ARITHMETIC(amp_##Name) {                                                 \
    return amp_inline_##Name(Site, A, ShadowA, B, ShadowB, Result, Site->Tag,  \
                             3);                                               \
  }                                                                            \
  AMP_ARITHMETIC(amp_tallied_##Name) {                                         \
    return amp_inline_tallied_##Name(Site, A, ShadowA, B, ShadowB, Result,     \
                                     Site->Tag, 3);                            \
  }
#endif
AMP_EACH_OPERATION(AMP_OPERATION)

static void noteFlip(AmpSite *Site, const Instance *Seen, double Result,
                     double Shadow) {
  AmpFacts *Facts = factsOf(Site);
  if (Facts->Flips++)
    return;
  keep(&Facts->Worst, Site, Seen);
  Facts->Worst.Result = Result;
  Facts->Worst.Shadow = Shadow;
}

static const unsigned char OperandCounts[] = {
#define AMP_FUNCTION(Name, Operands, Mpfr) Operands,
#include "Functions.def"
};

__attribute__((noinline)) static void
noteCall(AmpSite *Site, int Format, int Function, const Shadowed In[3],
         double Result, AmpShadow *Shadow) {
  Instance Seen = {AmpCall,
                   Format,
                   Format,
                   OperandCounts[Function],
                   {In[0], In[1], In[2]},
                   {Result, Shadow}};
  // Like a branch, a rounding to an integer follows the program's own value.
  if (Function <= Function_trunc) {
    if (fabs(amp_shadow_error(Format, Seen.Result)) > 0)
      noteFlip(Site, &Seen, Result, amp_shadow_value(Format, Seen.Result));
    *Shadow = exactShadow(Format, Result);
  }
  double RoundOff = 0;
  if (needsRoundOff(Site))
    RoundOff =
        Format == AmpDouble
            ? amp_round_off(AmpCall, Format, 0, 0, Result)
            : amp_evaluate(Function, In[0].Value, In[1].Value, In[2].Value) -
                  Result;
  finish(Site, &Seen, RoundOff, Shadow);
}

AMP_INLINE void noteArguments(AmpFacts *Facts, int Count,
                              const Shadowed In[3]) {
  for (int I = 0; I < Count; ++I)
    if (AMP_RARELY(!isfinite(In[I].Value)))
      return;
  for (int I = 0; I < Count; ++I) {
    if (AMP_RARELY(In[I].Value < Facts->Least[I] || !Facts->Arguments))
      Facts->Least[I] = In[I].Value;
    if (AMP_RARELY(In[I].Value > Facts->Greatest[I] || !Facts->Arguments))
      Facts->Greatest[I] = In[I].Value;
  }
  Facts->Arguments = Count;
}

AmpShadow amp_call(AmpSite *Site, int Format, int Function, double A,
                   AmpShadow ShadowA, double B, AmpShadow ShadowB, double C,
                   AmpShadow ShadowC, double Result) {
  int *Errno = &errno, Saved = *Errno;
  const Shadowed In[] = {{A, &ShadowA}, {B, &ShadowB}, {C, &ShadowC}};
  AmpShadow Shadow = amp_shadow_call(Format, Function, In, Result);
  Shadow.Tag = Site->Tag;
  // Most square roots are inline, and do not come here.
  if (Function != Function_sqrt)
    noteArguments(factsOf(Site), OperandCounts[Function], In);
  if (amp_is_due(Site) || Function <= Function_trunc ||
      ShadowA.Tag != Site->From[0] || ShadowB.Tag != Site->From[1] ||
      ShadowC.Tag ||
      amp_is_news(Site, AmpCall, A, B, Result,
                  amp_shadow_error(Format, (Shadowed){Result, &Shadow})))
    noteCall(Site, Format, Function, In, Result, &Shadow);
  *Errno = Saved;
  return Shadow;
}

#ifndef AMP_LIMBS
#define AMP_NOTE_ROOT(Name, Format)                                            \
  AMP_ARITHMETIC(amp_note_##Name) {                                            \
    ++Site->Left; /* The call counts it again. */                              \
    return amp_call(Site, Format, Function_sqrt, A, ShadowA, B, ShadowB, B,    \
                    ShadowB, Result);                                          \
  }
AMP_NOTE_ROOT(sqrt_f, AmpFloat)
AMP_NOTE_ROOT(sqrt_d, AmpDouble)
#endif

/// From a double, or from what was first rounded to one.
AMP_INLINE AmpShadow convert(AmpSite *Site, int Format, Shadowed From,
                             double Result, AmpShadow Shadow) {
  --Site->Left;
  finish(
      Site,
      &(Instance){AmpConvert, Format, AmpDouble, 1, {From}, {Result, &Shadow}},
      amp_round_off(AmpConvert, AmpDouble, 0, 0, From.Value), &Shadow);
  return Shadow;
}

AmpShadow amp_narrow(AmpSite *Site, double A, AmpShadow ShadowA,
                     double Result) {
  Shadowed From = {A, &ShadowA};
  return convert(Site, AmpFloat, From, Result, amp_shadow_narrow(From));
}

AmpShadow amp_from_wider(AmpSite *Site, int Format, long double A,
                         double Result) {
  return convert(Site, Format, (Shadowed){A, &AMP_EXACT_d(A)}, Result,
                 amp_shadow_of(Format, A, Result));
}

AmpShadow amp_from_integer(AmpSite *Site, int Format, long A, double Result) {
  if (A < -(1 << FLT_MANT_DIG) || A > 1 << FLT_MANT_DIG)
    return amp_from_wider(Site, Format, A, Result);
  AmpShadow Shadow = exactShadow(Format, Result);
  const AmpFacts *Facts = factsOf(Site);
  if (Site->Left <= 0 || fabs(Result) > Facts->Max ||
      (fabs(Result) < Facts->Min && A))
    return convert(Site, Format, (Shadowed){Result, &AMP_EXACT_d(A)}, Result,
                   Shadow);
  --Site->Left;
  Shadow.Tag = Site->Tag;
  return Shadow;
}

void amp_to_integer(AmpSite *Site, int Format, double A, AmpShadow ShadowA) {
  Shadowed Operand = {A, &ShadowA};
  --Site->Left;
  noteProducer(Site, 0, ShadowA.Tag);
  if (!(fabs(A) < 0x1p52))
    return;
  // The shadow must lie from the integer up to the next one further from zero.
  double Whole = (long)A, Low = Whole > 0 ? Whole : Whole - 1;
  double High = Whole < 0 ? Whole : Whole + 1;
  AmpShadow OfLow = exactShadow(Format, Low),
            OfHigh = exactShadow(Format, High);
  int FromLow = amp_shadow_order(Format, Operand, (Shadowed){Low, &OfLow});
  int FromHigh = amp_shadow_order(Format, Operand, (Shadowed){High, &OfHigh});
  bool Below = FromLow == AmpLess || (FromLow == AmpEqual && Low != Whole);
  bool Above =
      FromHigh == AmpGreater || (FromHigh == AmpEqual && High != Whole);
  if (!Below && !Above)
    return;
  double Shadow = trunc(amp_shadow_value(Format, Operand));
  if (Shadow == Whole)
    Shadow += Above ? 1 : -1;
  noteFlip(Site, &(Instance){AmpConvert, Format, Format, 1, {Operand}, Operand},
           Whole, Shadow);
}

void amp_compare(AmpSite *Site, int Format, int Holds, double A,
                 AmpShadow ShadowA, double B, AmpShadow ShadowB) {
  Shadowed Left = {A, &ShadowA}, Right = {B, &ShadowB};
  --Site->Left;
  noteProducer(Site, 0, ShadowA.Tag);
  noteProducer(Site, 1, ShadowB.Tag);
  bool Result = orderOf(A, B) & Holds;
  bool Shadow = amp_shadow_order(Format, Left, Right) & Holds;
  if (AMP_RARELY(Result != Shadow))
    noteFlip(Site, &(Instance){AmpSub, Format, Format, 2, {Left, Right}, Left},
             Result, Shadow);
}

void amp_note_read(AmpSite *Site, double Value) {
  AmpFacts *Facts = factsOf(Site);
  double Size = fabs(Value);
  --Site->Left;
  Facts->HasFractions = 1;
  noteArguments(Facts, 1, (Shadowed[3]){{Value, 0}});
  // A size beyond all others stands for a NaN too, which is no fault here.
  if (!(Size <= Facts->Max))
    Facts->Max = Size <= DBL_MAX ? Size : DBL_MAX;
  if (Size > 0 && (Size < Facts->Min || Facts->Min == 0))
    Facts->Min = fmin(Size, DBL_MAX);
}

double amp_shown(int Format, double Value, AmpShadow Shadow) {
  return amp_run->Head.Reference
             ? amp_shadow_value(Format, (Shadowed){Value, &Shadow})
             : Value;
}

double amp_perturb(AmpMark How, double Value) {
  uint64_t Hash = amp_bits(fabs(Value));
  Hash = (Hash ^ Hash >> 30) * 0xbf58476d1ce4e5b9;
  Hash = (Hash ^ Hash >> 27) * 0x94d049bb133111eb;
  return Value *
         (1 + (int32_t)(Hash >> 32) * (How == AmpShakes ? 0x1p-35 : 0x1p-55));
}
