#include "Feedback.h"

namespace amp::fixed {
namespace {

/// Keeps the loop short on a large program.
constexpr size_t MostMerges = 400;
/// Up to the trusted q, a merge must spare this share to be worth its bits.
constexpr double LeastGain = 0.002;
/// Beyond the trusted q, products give up bits too, a few at a time.
constexpr int DroppedAtOnce = 3, MostDropped = 9;
/// A wider range spares a guard, but makes all that follows coarser.
constexpr int MostWidening = 3;

using Some = std::set<Id<Group>>;

void coarsen(QFormat &Q, int Bits) {
  Q.Frac -= Bits;
  Q.Bits -= Bits;
}

Some groupsIn(const Value &Whole) {
  Some Found;
  forEachPart(Whole, [&](const Value &V) {
    if (V.Is == Kind::Read || V.Is == Kind::Give)
      Found.insert(V.Held);
  });
  return Found;
}

} // namespace

std::optional<int> qForMostSpeed(llvm::function_ref<bool(int)> IsAccurate,
                                 llvm::function_ref<bool(int)> IsFaster) {
  for (int Q = MostQ; Q >= 0 && IsFaster(Q); --Q)
    if (IsAccurate(Q))
      return Q;
  return std::nullopt;
}

std::optional<int> qForLeastError(llvm::function_ref<bool(int)> IsAccurate,
                                  llvm::function_ref<bool(int)> IsFaster) {
  for (int Q = 0; Q <= MostQ && IsAccurate(Q); ++Q)
    if (IsFaster(Q))
      return Q;
  return std::nullopt;
}

Feedback::Feedback(const Code &In, Allocation Start, const Target *Machine)
    : In(In), Finest(std::move(Start)), Made(Finest), Tops(topsOf(In, Made)),
      Machine(Machine) {
  Points.push_back(startFrom(Finest.Stored, 0));
}

void Feedback::setTo(const Formats &Stored, int Dropped) {
  Made.Stored = Stored;
  for (auto [Own, First] : llvm::zip(Made.Facts, Finest.Facts)) {
    int Bits = First.second.Significant;
    Own.second.Significant =
        std::min(Bits, std::max(Bits - Dropped, FewestBits));
  }
}

Lowered Feedback::lowerWith(const Formats &Stored, int Dropped) {
  setTo(Stored, Dropped);
  return lower(In, Made, Tops);
}

/// What was tried before may pay from here.
Feedback::Point Feedback::startFrom(const Formats &Stored, int Dropped) {
  Lowered All = lowerWith(Stored, Dropped);
  Merges = mergesOf(Stored, All);
  Tried.clear();
  return {Stored, Dropped, tallyOf(In, Made, All)};
}

int Feedback::distanceOf(const Formats &Stored) const {
  int Distance = 0;
  for (auto [Each, Q] : Stored) {
    const QFormat &First = Finest.Stored.at(Each);
    int Widening = (Q.Bits - Q.Frac) - (First.Bits - First.Frac);
    Distance = std::max({Distance, First.Frac - Q.Frac, Widening,
                         Widening > MostWidening || Q.Bits < 2 ? INT_MAX : 0});
  }
  return Distance;
}

/// For each cast and guard, the busiest first, the formats that might spare it.
/// A merge only ever adds integer bits, so it cannot cause an overflow.
std::vector<Feedback::Formats> Feedback::mergesOf(const Formats &Stored,
                                                  const Lowered &All) const {
  std::multimap<double, Formats, std::greater<>> Ranked;
  auto Consider = [&](const Value &Root, double Count) {
    auto Give = [&](const Some &Givers, int Bits) {
      Formats Next = Stored;
      for (Id<Group> Each : Givers)
        coarsen(Next[Each], Bits);
      Ranked.emplace(Count, std::move(Next));
    };
    auto Share = [&](const Some &Givers, int Bits) {
      Give(Givers, (Bits + 1) / 2);
      Give(Givers, Bits);
      if (Givers.size() == 2)
        for (Id<Group> Each : Givers)
          Give({Each}, Bits);
    };
    Some Everyone = groupsIn(Root);
    // The paper's merge: all take the format with the most integer bits.
    int Coarsest = INT_MAX;
    for (Id<Group> Each : Everyone)
      Coarsest = std::min(Coarsest, Stored.at(Each).Frac);
    Formats Alike = Stored;
    for (Id<Group> Each : Everyone)
      coarsen(Alike[Each], Alike[Each].Frac - Coarsest);
    Ranked.emplace(Count, std::move(Alike));
    forEachPart(Root, [&](const Value &V) {
      if (V.Is == Kind::Shift && !V.IsWide) {
        Some Own = groupsIn(V), Others;
        std::ranges::set_difference(Everyone, Own,
                                    std::inserter(Others, Others.end()));
        Share(V.Amount < 0 ? Own : Others, std::abs(V.Amount));
        Give(Everyone, std::abs(V.Amount));
      }
      if (V.Is != Kind::Store && V.Is != Kind::Give)
        return;
      // A running sum notes the bits by which it misses a proof.
      if (V.Is == Kind::Store && V.Amount > 0)
        Share(Everyone, V.Amount);
      Id<Group> Held = V.Is == Kind::Give ? V.Held : V.Parts[0].Held;
      if (const Value &Guard = V.Parts.back();
          Guard.Is == Kind::Fit && Stored.contains(Held)) {
        Formats Next = Stored;
        QFormat &Q = Next[Held];
        int Needed = bitsOf(Guard.Parts[0].Most);
        Q.Bits = std::min({Needed, Q.Word - 1, 30});
        Q.Frac -= Needed - Q.Bits;
        if (Needed > Stored.at(Held).Bits)
          Ranked.emplace(Count, std::move(Next));
      }
    });
  };
  for (const auto &[Node, Root] : All.Roots)
    Consider(Root, countOf(In.P, Made, Node));
  double Busiest = Ranked.empty() ? 0 : Ranked.begin()->first;
  Ranked.erase(Ranked.upper_bound(Busiest * LeastGain), Ranked.end());
  auto Found = llvm::make_second_range(Ranked);
  return {Found.begin(), Found.end()};
}

bool Feedback::pays(const Tally &New, const Tally &Old, int Q) const {
  double Share = costAfter(New, Machine) / costAfter(Old, Machine);
  return Share < 1 - LeastGain ||
         (Q > TrustedQ && Share <= 1 && New.Casts < Old.Casts);
}

const Feedback::Point &Feedback::pointAt(int Wanted) {
  for (int Q = Points.size(); Q <= Wanted; ++Q) {
    Point Best = Points.back();
    // In coarse formats, products would take shifts to keep their bits.
    if (int Beyond = Q - TrustedQ - 1;
        Beyond >= 0 && Beyond <= MostDropped && Beyond % DroppedAtOnce == 0)
      Best = startFrom(Best.Stored, Beyond);
    size_t Most = Q > TrustedQ ? MostMerges / 4 : MostMerges;
    for (size_t Next = 0; Next < Merges.size() && Tried.size() < Most;) {
      const Formats &Merged = Merges[Next++];
      if (distanceOf(Merged) > Q || !Tried.insert(Merged).second)
        continue;
      Lowered All = lowerWith(Merged, Best.Dropped);
      Tally Work = tallyOf(In, Made, All);
      if (!All.Faults.empty() || !pays(Work, Best.Work, Q))
        continue;
      Best = {Merged, Best.Dropped, Work};
      Merges = mergesOf(Best.Stored, All);
      Next = 0;
    }
    if (const Point &Last = Points.back();
        Best.Dropped != Last.Dropped && !pays(Best.Work, Last.Work, Q))
      Best = startFrom(Last.Stored, Last.Dropped);
    Points.push_back(std::move(Best));
  }
  return Points[Wanted];
}

Allocation Feedback::allocationAt(int Q) {
  const Point &At = pointAt(Q);
  setTo(At.Stored, At.Dropped);
  return Made;
}

ErrorBound Feedback::boundAt(int Q) {
  const Point &At = pointAt(Q);
  auto [Known, IsNew] = Bounds.try_emplace({At.Stored, At.Dropped});
  if (IsNew)
    Known->second = boundError(In, Made, lowerWith(At.Stored, At.Dropped));
  return Known->second;
}

} // namespace amp::fixed
