// Each part is offered in its fastest form that promises to keep the tolerance,
// with its most careful form as the safeguard.
#include "Feedback.h"
#include "Select.h"
#include "amp/strategy/fixed/Sweep.h"
#include "amp/trial/Target.h"

#include <cmath>

namespace amp::fixed {
namespace {

/// Products get this many bits beyond those that the tolerance asks for.
constexpr int SpareBits = 3;
/// In whole words, fewer would gain little, and a chain of products loses much.
constexpr int LeastBits = 17;

int bitsFor(double Tolerance) {
  return std::clamp<double>(std::ceil(-std::log2(Tolerance)) + SpareBits,
                            FewestBits, AllBits);
}

/// Half words make a product one instruction where there is no wide one. Their
/// headroom leaves them about 13 bits.
bool halfWordsPay(const Evidence &Known) {
  return Known.Machine && !Known.Machine->HasWideMultiply &&
         bitsFor(Known.Tolerance) <= 13;
}

/// A region's guards follow from its bound, so its every bit saves fall-backs.
std::optional<Allocation> regionFor(const Code &In, const Part &Each,
                                    const Evidence &Known) {
  Feedback Loop(In, Each.Made, Known.Machine);
  if (estimate(Loop.tallyAt(0), Known.Machine) != Speed::Faster)
    return std::nullopt;
  return Loop.allocationAt(0);
}

/// The loop over a part, with the two questions that the policies ask of it.
struct Regulator : Feedback {
  Regulator(const Code &In, const Allocation &Finest, const Evidence &Known)
      : Feedback(In,
                 Known.PrefersAccuracy ? Finest
                 : halfWordsPay(Known)
                     ? withBits(Finest, bitsFor(Known.Tolerance), 16)
                     : withBits(Finest,
                                std::max(bitsFor(Known.Tolerance), LeastBits)),
                 Known.Machine),
        Known(Known) {}

  Tally workAt(int Q) {
    Tally Work = tallyAt(Q);
    Work[Counted::OtherFloat] = OtherFloats;
    return Work;
  }
  bool isFaster(int Q) {
    return estimate(workAt(Q), Known.Machine) == Speed::Faster;
  }
  std::optional<int> choose(bool PrefersAccuracy) {
    return (PrefersAccuracy ? qForLeastError : qForMostSpeed)(
        [&](int Q) { return boundAt(Q).Relative <= Known.Tolerance; },
        [&](int Q) { return isFaster(Q); });
  }

  const Evidence &Known;
  double OtherFloats = 0;
};

/// Tiles spare loads, which count only where a product is cheap.
Allocation withTiles(const Code &In, Allocation Made, const Evidence &Known) {
  if (Known.PrefersAccuracy || !Known.Machine ||
      !Known.Machine->HasWideMultiply ||
      bitsFor(Known.Tolerance) > MostBitsOfTiles)
    return Made;
  Allocation Trying = Made;
  for (auto [Inner, Loop] : Made.Loops)
    for (Id<Stmt> Around = Inner; Around && Loop.Unroll;
         Around = In.Effect.parentOf(Around))
      if (Made.Loops.contains(Around))
        Trying.Loops[Around].IsTiled = Around != Inner;
  for (const Tile &Each : lower(In, Trying, {}).Tiles)
    Made.Loops[Each.Root->Whole].IsTiled = true;
  return Made;
}

std::optional<Allocation> storedFor(const Code &In, const Part &Each,
                                    const Evidence &Known) {
  Regulator Loop(In, Each.Made, Known);
  int Trusted = Known.PrefersAccuracy ? 0 : halfWordsPay(Known) ? 1 : TrustedQ;
  std::optional<int> Q;
  if (Loop.boundAt(Trusted).Relative <= Known.Tolerance)
    Q = Loop.choose(Known.PrefersAccuracy);
  else if (Loop.isFaster(Trusted))
    Q = Trusted;
  return Q ? std::optional(withTiles(In, Loop.allocationAt(*Q), Known))
           : std::nullopt;
}

} // namespace

Swept sweep(const Evidence &Known) {
  Code In(Known.P);
  Selection Found = select(In, Known);
  if (Found.Parts.empty())
    return {};
  Allocation Whole;
  for (Part &Each : Found.Parts) {
    Whole.Stored.merge(Each.Made.Stored);
    Whole.Facts.merge(Each.Made.Facts);
    Whole.Loops.merge(Each.Made.Loops);
  }
  Regulator Loop(In, Whole, Known);
  // What stays in float counts by what it costs.
  for (size_t Each = 0; Each < size_t(Counted::Simple); ++Each)
    Loop.OtherFloats +=
        (Found.Floats.Counts[Each] - Loop.tallyAt(0).Counts[Each]) *
        costOf(Counted(Each), Known.Machine) /
        costOf(Counted::OtherFloat, Known.Machine);
  Swept All{{}, Loop.choose(false), Loop.choose(true)};
  for (int Q = 0; Q <= MostQ; ++Q) {
    Tally Work = Loop.workAt(Q);
    auto [Absolute, Relative] = Loop.boundAt(Q);
    All.Points.push_back({choicesFor(In.P, In.Tied, Loop.allocationAt(Q)),
                          Work.Casts, Absolute, Relative,
                          nameOf(estimate(Work, Known.Machine)),
                          nameOf(classOf(costBefore(Work, Known.Machine) /
                                         costAfter(Work, Known.Machine))),
                          featuresOf(Work, Known.Machine)});
  }
  return All;
}

Offers propose(const Evidence &Known, Direction Wanted) {
  bool HasFpu = !Known.Machine || Known.Machine->HasFpu;
  if (Wanted != Direction::Faster || Known.Tolerance <= 0 ||
      (HasFpu && !Known.IsNamed))
    return {};
  Code In(Known.P);
  Selection Found = select(In, Known);
  Offers Made{.Refused = std::move(Found.Refused)};
  for (const Part &Each : Found.Parts) {
    std::optional<Allocation> Fast =
        Known.IsNamed ? storedFor(In, Each, Known) : regionFor(In, Each, Known);
    if (!Fast) {
      Made.Refused.push_back({Each.Label, In.P.locate(Each.Where),
                              "it is estimated to be no faster", Each.Work});
      continue;
    }
    Offer One{.Chosen = choicesFor(In.P, In.Tied, *Fast),
              .HasExactSafeguards = true,
              .Label = Each.Label,
              .Where = In.P.locate(Each.Where),
              .Work = Each.Work};
    if (Known.IsNamed)
      One.Safeguards = overriding(
          One.Chosen,
          choicesFor(
              In.P, In.Tied,
              Feedback(In, Each.Made, Known.Machine).allocationAt(CarefulQ)));
    Made.Open.push_back(std::move(One));
  }
  return Made;
}

} // namespace amp::fixed
