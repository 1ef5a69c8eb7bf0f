// Brings a site's facts up to date with one instance. These are inlined into
// each operation, where the operation and the format are constants.
#pragma once

#include "Engine.h"

#include <float.h>

#define AMP_RARELY(Condition) __builtin_expect(!!(Condition), 0)

typedef struct {
  enum Operation Op;
  int Format;
  /// Of the operands, which differs in a conversion.
  int From;
  int Count;
  const Shadowed *Operands;
  Shadowed Result;
} Instance;

/// Keeps an instance for the report, with the site that most of its error is
/// from.
void amp_keep(AmpInstance *Kept, const AmpSite *Site, const Instance *Seen);

/// Schedules the next sample, and gives the instances that this one stands for.
unsigned amp_take_sample(AmpSite *Site);

/// Handles a result that is subnormal or not finite.
void amp_note_special(AmpSite *Site, const Instance *Seen);

/// The paper's scale quantisation. It is not exact for subnormal doubles.
AMP_INLINE int exponentOf(double Value) {
  return amp_bits(Value) >> 52 & 0x7ff;
}

AMP_INLINE unsigned atMost(unsigned Value, unsigned Limit) {
  return Value < Limit ? Value : Limit;
}

AMP_INLINE bool isAddition(enum Operation Op) {
  return Op == Add || Op == Subtract;
}

AMP_INLINE void noteProducer(AmpSite *Site, int Operand, unsigned Tag) {
  if (Operand > 1 || AMP_RARELY(Tag != Site->From[Operand])) {
    if (Operand <= 1)
      Site->From[Operand] = Tag;
    if (Tag)
      amp_add_edge(Site->Tag, Tag);
  }
}

/// Whether an operand is in error, or would be in float. Only then can a
/// cancellation do harm.
AMP_INLINE bool isInexact(int Format, Shadowed Real) {
  return (Format == AmpDouble && Real.Value != (float)Real.Value) ||
         amp_shadow_error(Format, Real) != 0;
}

AMP_INLINE unsigned cancelledBits(const Instance *Seen, double Error) {
  const Shadowed *In = Seen->Operands;
  unsigned Precision = Seen->Format == AmpFloat ? FLT_MANT_DIG : DBL_MANT_DIG;
  long A = amp_bits(fabs(In[0].Value)), B = amp_bits(fabs(In[1].Value));
  long Lost =
      ((A > B ? A : B) - (long)amp_bits(fabs(Seen->Result.Value))) >> 52;
  if (Lost < 2 ||
      !(isInexact(Seen->Format, In[0]) || isInexact(Seen->Format, In[1])))
    return 0;
  // A value less itself is zero in every precision.
  return Seen->Result.Value == 0 && Error == 0 ? 0 : atMost(Lost, Precision);
}

/// Whether some fact can be settled only by looking at every instance.
AMP_INLINE bool isUndecided(const AmpFacts *Facts) {
  return !Facts->Inexact || !Facts->HasFractions;
}

/// Tells the common path the range within which results are no news.
AMP_INLINE void publishRange(AmpSite *Site, int Format) {
  const AmpFacts *Facts = Site->Facts;
  double Normal = Format == AmpFloat ? FLT_MIN : DBL_MIN;
  if (isUndecided(Facts) || Facts->Max < Normal)
    return;
  Site->Low = amp_bits(Facts->Min < Normal ? Normal : Facts->Min);
  Site->Span = amp_bits(Facts->Max) - Site->Low;
}

AMP_INLINE void noteRange(AmpSite *Site, const Instance *Seen) {
  AmpFacts *Facts = Site->Facts;
  double Size = fabs(Seen->Result.Value);
  if (amp_bits(Size) - Site->Low <= Site->Span)
    return;
  if (Size == 0) {
    const Shadowed *In = Seen->Operands;
    if (!isAddition(Seen->Op) && Seen->Op != Call && In[0].Value != 0 &&
        (Seen->Op == Convert || (In[1].Value != 0 && isfinite(In[1].Value))))
      ++Facts->Underflows;
    return;
  }
  if (AMP_RARELY(!(Size >= (Seen->Format == AmpFloat ? FLT_MIN : DBL_MIN) &&
                   Size <= DBL_MAX))) {
    Instance Copy = *Seen;
    amp_note_special(Site, &Copy);
    if (!isfinite(Size))
      return;
  }
  if (Size > Facts->Max)
    Facts->Max = Size;
  if (Size < Facts->Min || Facts->Min == 0)
    Facts->Min = Size;
  // Beyond 2^53 every double is an integer, and none is a count.
  if (!Facts->HasFractions)
    Facts->HasFractions =
        Seen->Format == AmpFloat || Size > 0x1p53 || Size != (long)Size;
  publishRange(Site, Seen->Format);
}

AMP_INLINE void noteError(AmpSite *Site, const Instance *Seen, double Error) {
  double Size = fabs(Seen->Result.Value);
  if (!AMP_RARELY(fabs(Error) > Site->ErrorLimit * Size))
    return;
  double Relative = fabs(Error) < Size ? fabs(Error) / Size : 1;
  Site->Facts->MaxError = Relative;
  // Upward, so that the same error again is no news.
  Site->ErrorLimit = Relative < 1 ? Relative * (1 + 0x1p-51) : INFINITY;
  Instance Copy = *Seen;
  amp_keep(&Site->Facts->Worst, Site, &Copy);
}

AMP_INLINE void noteCancellation(AmpSite *Site, const Instance *Seen,
                                 double Error) {
  // To lose more bits than before, either addend must be this much larger.
  if (!AMP_RARELY(fabs(Seen->Operands[0].Value) >
                  Site->CancelLimit * fabs(Seen->Result.Value)))
    return;
  unsigned Bits = cancelledBits(Seen, Error);
  if (Bits <= Site->Facts->MaxCancelled)
    return;
  Site->Facts->MaxCancelled = Bits;
  Site->CancelLimit = ((2ul << Bits) - 1) * (1 - 0x1p-50);
  Instance Copy = *Seen;
  amp_keep(&Site->Facts->MostCancelled, Site, &Copy);
}

AMP_INLINE void addSample(AmpSite *Site, const Instance *Seen, double Error,
                          double RoundOff) {
  AmpFacts *Facts = Site->Facts;
  unsigned Weight = amp_run->Head.ExactHistograms ? 1 : amp_take_sample(Site);
  double Result = Seen->Result.Value;
  Facts->Sampled += Weight;
  if (!isfinite(Result))
    return;
  int Below = exponentOf(Result) - FLT_MANT_DIG - exponentOf(RoundOff);
  Facts->RoundOff[atMost(Below < 0 ? 0 : Below, AmpRoundOffBins - 1)] +=
      RoundOff != 0 ? Weight : 0;
  if (!isAddition(Seen->Op))
    return;
  double A = Seen->Operands[0].Value, B = Seen->Operands[1].Value;
  if (A != 0 && B != 0)
    Facts->Gap[atMost(__builtin_abs(exponentOf(A) - exponentOf(B)),
                      AmpGapBins - 1)] += Weight;
  Facts->Cancelled[cancelledBits(Seen, Error)] += Weight;
}

/// Whether `note` will look at the round-off, which may be dear to compute.
AMP_INLINE bool needsRoundOff(const AmpSite *Site) {
  return Site->Left < 0 || !Site->Facts->Inexact;
}

/// What rounding the result of a double operation to float would lose.
AMP_INLINE double roundOffInFloat(double Result) {
  return Result - (float)Result;
}

/// Records an instance that has been counted, and gives the shadow to go on
/// with. `RoundOff` is what the operation loses, or would lose, in float.
AMP_INLINE AmpShadow note(AmpSite *Site, Instance Seen, double RoundOff) {
  double Result = Seen.Result.Value;
  double Error = amp_shadow_error(Seen.Format, Seen.Result);
  for (int I = 0; I < Seen.Count; ++I)
    noteProducer(Site, I, Seen.Operands[I].Shadow.Tag);
  if (AMP_RARELY(!Site->Facts->Inexact) && RoundOff != 0 && isfinite(Result))
    Site->Facts->Inexact = 1;
  noteRange(Site, &Seen);

  bool IsLost = false;
  if (AMP_RARELY(!isfinite(Error))) {
    // A shadow that leaves the domain, where the program has kept its own value
    // inside, would spoil all that follows. A float's may outlive an overflow.
    IsLost = isfinite(Result) || Seen.Format == AmpDouble;
    bool Agree = !isfinite(Result) &&
                 (Seen.Format == AmpDouble ||
                  !isfinite(amp_shadow_value(Seen.Format, Seen.Result)));
    Error = Agree ? 0 : INFINITY;
  }
  noteError(Site, &Seen, Error);
  if (isAddition(Seen.Op))
    noteCancellation(Site, &Seen, Error);
  if (Site->Left < 0)
    addSample(Site, &Seen, Error, RoundOff);

  AmpShadow Shadow =
      IsLost ? exactShadow(Seen.Format, Result) : Seen.Result.Shadow;
  Shadow.Tag = Site->Tag;
  return Shadow;
}
