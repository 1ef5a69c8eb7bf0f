#include "amp/analysis/Faults.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace amp {
namespace {

template <typename Predicate>
double share(const SiteProfile &Site, const Histogram &Counts,
             Predicate Selects) {
  double Selected = 0;
  for (auto [Value, Count] : llvm::enumerate(Counts))
    if (Selects(static_cast<int>(Value)))
      Selected += Count;
  return Site.Sampled ? 100 * Selected / Site.Sampled : 0;
}

bool givesReal(Operation Op) {
  return Op != Operation::Load && Op != Operation::Compare &&
         Op != Operation::ToInteger;
}

} // namespace

Expected<Thresholds> parseThresholds(std::string_view Text) {
  Thresholds Limits;
  double *Fields[] = {&Limits.RoundOffShare, &Limits.ErrorRatio,
                      &Limits.GapShare,      &Limits.ExponentGap,
                      &Limits.CancelledBits, &Limits.Largest,
                      &Limits.Smallest};
  llvm::SmallVector<llvm::StringRef> Parts;
  llvm::StringRef(Text).split(Parts, ',');
  if (Parts.size() != std::size(Fields))
    return fail("'{}' has {} thresholds; give all seven, as in {}", Text,
                Parts.size(), toString({}));
  for (auto [Index, Part, Field] : llvm::enumerate(Parts, Fields)) {
    if (Part.trim().empty() || !llvm::to_float(Part.trim(), *Field) ||
        !(*Field >= 0))
      return fail("threshold t{} is '{}'; give a number that is not negative",
                  Index + 1, Part.str());
    if (Index < 3 && *Field > 100)
      return fail("threshold t{} is {}; give a percentage from 0 to 100",
                  Index + 1, *Field);
  }
  if (Limits.Smallest > Limits.Largest)
    return fail("threshold t7 ({:g}) is above t6 ({:g}); t6 is the largest "
                "safe magnitude and t7 the smallest",
                Limits.Smallest, Limits.Largest);
  return Limits;
}

std::string toString(const Thresholds &Limits) {
  return fmt::format("{:g},{:g},{:g},{:g},{:g},{:g},{:g}", Limits.RoundOffShare,
                     Limits.ErrorRatio, Limits.GapShare, Limits.ExponentGap,
                     Limits.CancelledBits, Limits.Largest, Limits.Smallest);
}

double roundOffShare(const SiteProfile &Site, double ErrorRatio) {
  return share(Site, Site.RoundOff,
               [&](int K) { return std::ldexp(100, -K) > ErrorRatio; });
}

double gapShare(const SiteProfile &Site, double ExponentGap) {
  return share(Site, Site.ExponentGap,
               [&](int Gap) { return Gap > ExponentGap; });
}

bool hasFault(const SiteProfile &Site, Fault Kind, const Thresholds &Limits) {
  if (!givesReal(Site.Op))
    return false;
  switch (Kind) {
  case Fault::RoundOff:
    return roundOffShare(Site, Limits.ErrorRatio) > Limits.RoundOffShare;
  case Fault::Absorption:
    return Site.Inexact && gapShare(Site, Limits.ExponentGap) > Limits.GapShare;
  case Fault::Cancellation:
    return Site.MaxCancelledBits > Limits.CancelledBits;
  case Fault::Range:
    return Site.Infinities || Site.Underflows ||
           Site.MaxMagnitude > Limits.Largest ||
           (Site.MinMagnitude != 0 && Site.MinMagnitude < Limits.Smallest);
  }
  llvm_unreachable("every fault is handled");
}

Bin binOf(const SiteProfile &Site, const Thresholds &Limits) {
  auto Has = [&](Fault Kind) { return hasFault(Site, Kind, Limits); };
  return binOf(Site, Has(Fault::Cancellation),
               Has(Fault::RoundOff) || Has(Fault::Absorption) ||
                   Has(Fault::Range));
}

Bin binOf(const SiteProfile &Site, bool Cancels, bool HasOtherFault) {
  if (Cancels)
    return Bin::Cancellation;
  if (HasOtherFault)
    return Bin::Promotion;
  return Site.Inexact && givesReal(Site.Op) ? Bin::Other : Bin::Benign;
}

} // namespace amp
