// Brings a site's facts up to date with one instance. These are inlined into
// each operation, where the operation and the format are constants.
#pragma once

#include "Engine.h"

#include <float.h>

typedef struct {
  int Op, Format;
  /// Of the operands, which differs in a conversion.
  int From;
  int Count;
  Shadowed Operands[3], Result;
} Instance;

/// An instance in plain numbers, for the rare steps.
typedef struct {
  AmpInstance Numbers;
  double Errors[3];
  unsigned Tags[3];
  int Op, Format;
} Example;

/// Keeps an instance for the report, with the site that most of its error is
/// from.
void amp_keep(AmpInstance *Kept, const AmpSite *Site, const Example *Seen);

/// Schedules the next sample, and gives the instances that this one stands for.
unsigned amp_take_sample(AmpSite *Site);

/// Handles a result that is not finite.
void amp_note_special(AmpSite *Site, const Example *Seen);

AMP_INLINE AmpFacts *factsOf(const AmpSite *Site) {
  return (AmpFacts *)Site->Tallies;
}

AMP_INLINE Example exampleOf(const Instance *Seen) {
  Example Made = {{.Result = Seen->Result.Value,
                   .Shadow = amp_shadow_value(Seen->Format, Seen->Result),
                   .Count = Seen->Count},
                  .Op = Seen->Op,
                  .Format = Seen->Format};
  for (int I = 0; I < Seen->Count; ++I) {
    Made.Numbers.Operands[I] = Seen->Operands[I].Value;
    Made.Errors[I] = amp_shadow_error(Seen->From, Seen->Operands[I]);
    Made.Tags[I] = Seen->Operands[I].Shadow->Tag;
  }
  return Made;
}

AMP_INLINE void keep(AmpInstance *Kept, const AmpSite *Site,
                     const Instance *Seen) {
  Example Made = exampleOf(Seen);
  amp_keep(Kept, Site, &Made);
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

AMP_INLINE void noteRange(AmpSite *Site, const Instance *Seen) {
  AmpFacts *Facts = factsOf(Site);
  double Size = fabs(Seen->Result.Value);
  double Normal = Seen->Format == AmpFloat ? FLT_MIN : DBL_MIN;
  if (amp_bits(Size) - Site->Low <= Site->Span)
    return;
  if (Size == 0) {
    double A = Seen->Operands[0].Value, B = Seen->Operands[1].Value;
    if (Seen->Op > AmpSub && Seen->Op != AmpCall && A != 0 &&
        (Seen->Op == AmpConvert || (B != 0 && isfinite(B))))
      ++Facts->Underflows;
    return;
  }
  if (AMP_RARELY(!(Size <= DBL_MAX))) {
    Example Made = exampleOf(Seen);
    amp_note_special(Site, &Made);
    return;
  }
  if (AMP_RARELY(Size < Normal))
    ++Facts->Subnormals;
  if (Size > Facts->Max)
    Facts->Max = Size;
  if (Size < Facts->Min || Facts->Min == 0)
    Facts->Min = Size;
  // Beyond 2^53 every double is an integer, and none is a count.
  if (!Facts->HasFractions)
    Facts->HasFractions =
        Seen->Format == AmpFloat || Size > 0x1p53 || Size != (long)Size;
  // Until both of these are settled, the common path must pass on everything.
  if (Facts->Inexact && Facts->HasFractions && Facts->Max >= Normal) {
    Site->Low = amp_bits(Facts->Min < Normal ? Normal : Facts->Min);
    Site->Span = amp_bits(Facts->Max) - Site->Low;
  }
}

AMP_INLINE void noteError(AmpSite *Site, const Instance *Seen, double Error) {
  double Size = fabs(Seen->Result.Value);
  if (!AMP_RARELY(fabs(Error) > Site->ErrorLimit * Size))
    return;
  double Relative = fabs(Error) < Size ? fabs(Error) / Size : 1;
  factsOf(Site)->MaxError = Relative;
  // Upward, so that the same error again is no news.
  Site->ErrorLimit = Relative < 1 ? Relative * (1 + 0x1p-51) : INFINITY;
  keep(&factsOf(Site)->Worst, Site, Seen);
}

AMP_INLINE void noteCancellation(AmpSite *Site, const Instance *Seen,
                                 double Error) {
  Shadowed A = Seen->Operands[0], B = Seen->Operands[1];
  double Result = Seen->Result.Value;
  // To lose more bits than before, either addend must be this much larger.
  if (!AMP_RARELY(fabs(A.Value) > Site->CancelLimit * fabs(Result)))
    return;
  long Digits = Seen->Format == AmpFloat ? FLT_MANT_DIG : DBL_MANT_DIG;
  long Bits = amp_cancelled(A.Value, B.Value, Result);
  if (Bits > Digits)
    Bits = Digits;
  // A value less itself is zero in every precision.
  if (Bits < 2 || Bits <= factsOf(Site)->MaxCancelled ||
      (Result == 0 && Error == 0) ||
      !(isInexact(Seen->Format, A) || isInexact(Seen->Format, B)))
    return;
  factsOf(Site)->MaxCancelled = Bits;
  Site->CancelLimit =
      Bits < Digits ? ((2ul << Bits) - 1) * (1 - 0x1p-50) : INFINITY;
  keep(&factsOf(Site)->MostCancelled, Site, Seen);
}

/// Whether an addend is so small that not even double shows its loss.
AMP_INLINE bool absorbs(const Instance *Seen) {
  double A = fabs(Seen->Operands[0].Value), B = fabs(Seen->Operands[1].Value);
  return Seen->Op <= AmpSub && A != 0 && B != 0 &&
         (A < 0x1p-40 * B || B < 0x1p-40 * A);
}

/// Whether `note` will look at the round-off, which may be dear to compute.
AMP_INLINE bool needsRoundOff(const AmpSite *Site) {
  return Site->Left < 0 || !factsOf(Site)->Inexact;
}

/// Records an instance that has been counted. `RoundOff` is what the operation
/// loses, or would lose, in float. False if the result's shadow is of no use.
AMP_INLINE bool note(AmpSite *Site, const Instance *Seen, double RoundOff) {
  AmpFacts *Facts = factsOf(Site);
  double Result = Seen->Result.Value;
  double Error = amp_shadow_error(Seen->Format, Seen->Result);
  for (int I = 0; I < Seen->Count; ++I)
    noteProducer(Site, I, Seen->Operands[I].Shadow->Tag);
  if (AMP_RARELY(!Facts->Inexact) && fabs(Result) <= DBL_MAX &&
      (RoundOff != 0 || absorbs(Seen)))
    Facts->Inexact = 1;
  noteRange(Site, Seen);

  bool IsLost = false;
  if (AMP_RARELY(!(fabs(Error) <= DBL_MAX))) {
    // A shadow that leaves the domain, where the program has kept its own value
    // inside, would spoil all that follows. A float's may outlive an overflow.
    IsLost = isfinite(Result) || Seen->Format == AmpDouble;
    Error = isfinite(Result) ? INFINITY : 0;
  }
  noteError(Site, Seen, Error);
  if (Seen->Op <= AmpSub)
    noteCancellation(Site, Seen, Error);
  if (Site->Left < 0) {
    unsigned Weight = amp_take_sample(Site);
    amp_tally(Site->Tallies, Seen->Op, Seen->Operands[0].Value,
              Seen->Operands[1].Value, Result, RoundOff, Weight);
  }
  return !IsLost;
}

/// As `note`, and makes `Shadow`, which is the result's, ready to go on with.
AMP_INLINE void finish(AmpSite *Site, const Instance *Seen, double RoundOff,
                       AmpShadow *Shadow) {
  if (!note(Site, Seen, RoundOff))
    *Shadow = exactShadow(Seen->Format, Seen->Result.Value);
  Shadow->Tag = Site->Tag;
}
