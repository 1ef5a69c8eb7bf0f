// The rare steps of recording an instance.
#include "Facts.h"

void amp_keep(AmpInstance *Kept, const AmpSite *Site, const Example *Seen) {
  *Kept = Seen->Numbers;
  Kept->Origin = Site->Tag;
  // An addition passes on absolute errors, and the others relative ones.
  bool Absolute = Seen->Op <= AmpSub;
  double Largest = (Seen->Format == AmpFloat ? 0x1p-24 : 0x1p-53) *
                   (Absolute ? fabs(Kept->Result) : 1);
  for (unsigned I = 0; I < Kept->Count; ++I) {
    double Error = fabs(Seen->Errors[I]);
    double Scale = Absolute ? 1 : fabs(Kept->Operands[I]);
    if (Error > Largest * Scale) {
      Largest = Error / Scale;
      Kept->Origin = Seen->Tags[I];
    }
  }
}

/// The first instances are all taken. Later ones lie ever further apart, at
/// random, so that no period of the program's can hide from them.
unsigned amp_take_sample(AmpSite *Site) {
  enum { Dense = 1024, LongestGap = 1024 };
  AmpFacts *Facts = factsOf(Site);
  unsigned Weight = Facts->Skipped + 1;
  uint64_t Count = Facts->Granted - Site->Left;
  uint64_t Range = Count / Dense < LongestGap ? Count / Dense : LongestGap;
  if (amp_run->Head.ExactHistograms)
    Range = 0;
  uint64_t Random = Count * 0x9e3779b97f4a7c15;
  Random = (Random ^ Random >> 32) * 0xd6e8feb86659fd93 >> 32;
  Facts->Skipped = Random * (Range + 1) >> 32;
  Site->Left = Facts->Skipped;
  Facts->Granted = Count + Facts->Skipped;
  return Weight;
}

void amp_note_special(AmpSite *Site, const Example *Seen) {
  AmpFacts *Facts = factsOf(Site);
  double Result = Seen->Numbers.Result;
  for (unsigned I = 0; I < Seen->Numbers.Count; ++I) {
    double Operand = Seen->Numbers.Operands[I];
    if (isnan(Result) ? isnan(Operand) : !isfinite(Operand))
      return;
  }
  if (!Facts->NaNs && !Facts->Infinities) {
    // No finite error is worse.
    amp_keep(&Facts->Worst, Site, Seen);
    Facts->MaxError = 1;
    Site->ErrorLimit = INFINITY;
  }
  ++*(isnan(Result) ? &Facts->NaNs : &Facts->Infinities);
}
