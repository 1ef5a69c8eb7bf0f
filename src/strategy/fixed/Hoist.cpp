// Moves invariants and running sums out of the innermost loops.
#include "Lowering.h"
#include "amp/analysis/Ranges.h"

#include <cmath>

namespace amp::fixed {

namespace {

bool isAlike(const Program &P, const Value &A, const Value &B) {
  auto Key = [](const Value &V) {
    return std::tie(V.Is, V.Frac, V.OwnFrac, V.Most, V.Amount, V.Number, V.Name,
                    V.IsNegated, V.IsNamed, V.Rounds);
  };
  return Key(A) == Key(B) &&
         (A.Source == B.Source || (A.Source && B.Source && !A.IsNamed &&
                                   isSameValue(P, A.Source, B.Source))) &&
         std::ranges::equal(
             A.Parts, B.Parts,
             [&](const Value &X, const Value &Y) { return isAlike(P, X, Y); });
}

} // namespace

Value Lowering::temporaryFor(const Value &Held, const char *Stem) {
  Value Named{Kind::Temporary, Held.Frac, Held.Frac,
              Held.Most,       Held.Seen, Held.Least};
  Named.IsWide = Held.IsWide;
  Named.Held = {In.Tied.All.size() + Temporaries++};
  Named.Name = Stem;
  if (auto Earlier =
          llvm::count_if(Result.Loops[Loop->Whole].Before, [&](const Value &V) {
            return V.Parts[0].Name.starts_with(Stem);
          }))
    Named.Name += std::to_string(Earlier + 1);
  return Named;
}

/// A sum that a loop adds to one place goes to a variable of its own, in the
/// format of its terms. Where the trips have a bound, it then needs no guard.
std::optional<Value> Lowering::runningSumOf(Id<Expr> Node) {
  const Expr &E = P.Exprs[Node];
  if (!Loop || !Loop->Steps.contains(Node) || E.Operands.size() < 2 ||
      !(isSum(E.Op) || E.Op == Operator::None) || updatesInFloat(Node))
    return std::nullopt;
  Id<Expr> Place = E.Operands[0];
  std::vector<Addend> Addends;
  if (isSum(E.Op))
    Addends.push_back({Place});
  findAddends({E.Operands[1], E.Op == Operator::Subtract}, Addends);
  auto Self = llvm::find_if(Addends, [&](const Addend &Each) {
    return !Each.IsNegated && In.isPrivate(Place, Each.Node, *Loop);
  });
  if (Self == Addends.end() || Addends.size() < 2)
    return std::nullopt;
  Result.Converted.insert({Node, Self->Node});
  Addends.erase(Self);

  const QFormat &Q = *formatOf(Place);
  Fact Known = demandOn(isSum(E.Op) ? Node : E.Operands[1]), OfStep = Known;
  OfStep.Most = 0;
  auto Bounded = Made.Loops.find(Loop->Whole);
  double Trips = Bounded != Made.Loops.end() && Bounded->second.Trips > 0
                     ? Bounded->second.Trips
                     : 0x1p62;
  Value Step = sumOf(Addends, {Q.Frac + 3}, OfStep);
  auto Excess = [&] {
    return bitsOf(1.01 * Trips * Step.Most) - (Step.IsWide ? 63 : 31);
  };
  int Missed = Excess();
  if (Step.IsWide && Excess() > 0)
    Step = narrowed(std::move(Step), {Q.Frac}, Known);
  // A guarded sum must hold the difference of any two values of its place.
  int Frac = Step.Frac - std::max(Excess(), 0);
  if (Frac < Q.Frac)
    Frac = Q.Frac + std::max(0, 29 - Q.Bits);
  if (Excess() > 0 && Frac < Step.Frac) {
    Step = narrowed(sumOf(Addends, {Frac, true}, OfStep), {Frac, true}, Known);
    Frac = std::min(Frac, Step.Frac);
    Step = shifted(std::move(Step), Frac);
  }

  LoopCode &Around = Result.Loops[Loop->Whole];
  bool IsProved = Excess() <= 0;
  if (!IsProved)
    Step = fitted(std::move(Step), 30);
  Value Total = temporaryFor(Step, "amp_sum");
  Total.Most = IsProved ? Trips * Step.Most : 0x1p30 - 1;
  Total.Seen = 2 * std::max(Known.Most, seenOf(Place));
  Around.IsBounded |= IsProved;
  Around.Before.push_back(over(Kind::Store, Total, constant(0, {}, false)));

  Value Old = leaf(Kind::Read, Place);
  Around.After.push_back(over(
      Kind::Store, Old, stored(sum({Old, Total}, {Q.Frac, true}, Known), Q)));
  Value Next = over(Kind::Sum, Total, std::move(Step));
  Next.FloatError = Addends.size() * std::ldexp(Total.Seen / 2, Next.Frac - 24);
  Next.Most = IsProved ? Total.Most : INT32_MAX;
  Value Store = over(Kind::Store, Total,
                     IsProved ? std::move(Next) : fitted(std::move(Next), 30));
  Store.Amount = Missed;
  return Store;
}

void Lowering::hoistFrom(Value &V) {
  const Value &Bare = V.Is == Kind::Sum && V.Parts.size() == 1 ? V.Parts[0] : V;
  bool IsVariable = (Bare.Is == Kind::Read || Bare.Is == Kind::Integer) &&
                    P.Exprs[Bare.Source].Kind == ExprKind::Variable;
  if (!V.IsInvariant || IsVariable || V.Is == Kind::Native) {
    for (Value &Part : llvm::drop_begin(V.Parts, V.Is == Kind::Store))
      hoistFrom(Part);
    return;
  }
  bool IsNegated = std::exchange(V.IsNegated, false);
  std::vector<Value> &Before = Result.Loops[Loop->Whole].Before;
  auto Known = llvm::find_if(Before, [&](const Value &Store) {
    return isAlike(P, Store.Parts[1], V);
  });
  if (Known == Before.end()) {
    Value Named = temporaryFor(V, "amp_invariant");
    Named.MayBeZero = V.MayBeZero;
    Known = Before.insert(Known, over(Kind::Store, Named, V));
  }
  V = Known->Parts[0];
  V.IsNegated = IsNegated;
}

} // namespace amp::fixed
