// The rare steps of recording an instance.
#include "Facts.h"

void amp_keep(AmpInstance *Kept, const AmpSite *Site, const Instance *Seen) {
  double Result = Seen->Result.Value;
  Kept->Result = Result;
  Kept->Shadow = amp_shadow_value(Seen->Format, Seen->Result);
  Kept->Origin = Site->Tag;
  Kept->Count = Seen->Count;
  // An addition passes on absolute errors, and the others relative ones.
  bool Absolute = isAddition(Seen->Op);
  double Largest = (Seen->Format == AmpFloat ? 0x1p-24 : 0x1p-53) *
                   (Absolute ? fabs(Result) : 1);
  for (int I = 0; I < Seen->Count; ++I) {
    Shadowed Operand = Seen->Operands[I];
    Kept->Operands[I] = Operand.Value;
    double Error = fabs(amp_shadow_error(Seen->From, Operand));
    double Scale = Absolute ? 1 : fabs(Operand.Value);
    if (Error > Largest * Scale) {
      Largest = Error / Scale;
      Kept->Origin = Operand.Shadow.Tag;
    }
  }
}

/// The first instances are all taken. Later ones lie ever further apart, at
/// random, so that no period of the program's can hide from them.
unsigned amp_take_sample(AmpSite *Site) {
  enum { Dense = 1024, LongestGap = 1024 };
  AmpFacts *Facts = Site->Facts;
  unsigned Weight = Facts->Skipped + 1;
  uint64_t Count = Facts->Granted - Site->Left;
  uint64_t Range = Count / Dense < LongestGap ? Count / Dense : LongestGap;
  uint64_t Random = Count * 0x9e3779b97f4a7c15;
  Random = (Random ^ Random >> 32) * 0xd6e8feb86659fd93 >> 32;
  Facts->Skipped = Random * (Range + 1) >> 32;
  Site->Left = Facts->Skipped;
  Facts->Granted = Count + Facts->Skipped;
  return Weight;
}

void amp_note_special(AmpSite *Site, const Instance *Seen) {
  AmpFacts *Facts = Site->Facts;
  double Result = Seen->Result.Value;
  if (isfinite(Result)) {
    ++Facts->Subnormals;
    return;
  }
  for (int I = 0; I < Seen->Count; ++I) {
    double Operand = Seen->Operands[I].Value;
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
