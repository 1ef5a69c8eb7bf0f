#include "Feedback.h"

namespace amp::fixed {
namespace {

/// Keeps the loop short on a large program.
constexpr size_t MostMerges = 400;
/// A merge that spares less than this share is not worth its bits.
constexpr double LeastGain = 0.002;
/// A wider range spares a guard, but makes all that follows coarser.
constexpr int MostWidening = 3;

using Some = std::set<Id<Group>>;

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
    : In(In), Made(std::move(Start)), Finest(Made.Stored),
      Tops(topsOf(In, Made)), Machine(Machine) {
  Lowered All = lowerWith(Finest);
  Points.push_back({Finest, tallyOf(In, Made, All)});
  Merges = mergesOf(Finest, All);
}

Lowered Feedback::lowerWith(const Formats &Stored) {
  Made.Stored = Stored;
  return lower(In, Made, Tops);
}

int Feedback::distanceOf(const Formats &Stored) const {
  int Distance = 0;
  for (auto [Each, Q] : Stored) {
    const QFormat &First = Finest.at(Each);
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
      for (Id<Group> Each : Givers) {
        Next[Each].Frac -= Bits;
        Next[Each].Bits -= Bits;
      }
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

const Feedback::Point &Feedback::pointAt(int Q) {
  while (int(Points.size()) <= Q) {
    Point Best = Points.back();
    for (size_t Next = 0; Next < Merges.size() && Tried.size() < MostMerges;) {
      const Formats &Merged = Merges[Next++];
      if (distanceOf(Merged) > int(Points.size()) ||
          !Tried.insert(Merged).second)
        continue;
      Lowered All = lowerWith(Merged);
      Tally Work = tallyOf(In, Made, All);
      if (!All.Faults.empty() ||
          costAfter(Work, Machine) >=
              (1 - LeastGain) * costAfter(Best.Work, Machine))
        continue;
      Best = {Merged, Work};
      Merges = mergesOf(Best.Stored, All);
      Next = 0;
    }
    Points.push_back(std::move(Best));
  }
  return Points[Q];
}

Allocation Feedback::allocationAt(int Q) {
  Made.Stored = Formats(pointAt(Q).Stored);
  return Made;
}

ErrorBound Feedback::boundAt(int Q) {
  const Formats &Stored = pointAt(Q).Stored;
  auto [Known, IsNew] = Bounds.try_emplace(Stored);
  if (IsNew)
    Known->second = boundError(In, Made, lowerWith(Stored));
  return Known->second;
}

} // namespace amp::fixed
