#include "Lowering.h"

#include <llvm/Support/SaveAndRestore.h>

#include <cmath>

namespace amp::fixed {

Value Lowering::leaf(Kind Is, Id<Expr> Node) {
  Fact Known = Made.factOf(Node);
  Value Leaf{
      .Is = Is, .Seen = Known.Most, .Least = Known.Least, .Source = Node};
  Leaf.MayBeZero = Known.MayBeZero;
  Leaf.IsInvariant = Loop && In.isInvariant(Node, *Loop);
  if (Is != Kind::Read) {
    llvm::SaveAndRestore<const LoopShape *> Outside(Loop, nullptr);
    visit(Node);
    return Leaf;
  }
  const QFormat &Q = *formatOf(Node);
  Leaf.Held = In.Tied.OfExpr[Node];
  Leaf.Frac = Leaf.OwnFrac = Q.Frac;
  Leaf.Most = std::ldexp(1, Q.Bits) - 1;
  Leaf.expect(Known, Leaf.bound() / 4);
  Leaf.MayBeZero = Known.MayBeZero;
  Result.Converted.insert(Node);
  visitOperands(Node);
  return Leaf;
}

Value Lowering::entered(Value Leaf, Want Wanted) {
  if (Leaf.Seen == 0)
    Leaf.Seen = Wanted.IsExact ? std::ldexp(1, 28 - Wanted.Frac) : 1;
  int Finest = fracFor(Leaf.Seen) + (Wanted.IsExact ? 1 : -2);
  Leaf.Frac = Leaf.OwnFrac =
      std::clamp(std::min(Wanted.Frac, Finest), -MostFrac, MostFrac);
  Leaf.Most = INT32_MAX;
  return fitted(std::move(Leaf), Wanted.IsExact ? 30 : 28);
}

Value Lowering::integerOf(Id<Expr> Node) {
  constexpr int Headroom = 3, LeastBits = 8;
  const Type &Ty = P.Exprs[Node].Ty;
  Value Leaf = leaf(Kind::Integer, Node);
  Leaf.IsWide = Ty.IsSigned && Ty.Bits > 32;
  Leaf.Most = std::ldexp(1, Ty.Bits - Ty.IsSigned) - !Ty.IsSigned;
  if (Ty.Bits > 64)
    Result.Faults[Node] = "it is given an integer of more than 64 bits";
  // One that was always 0 must not leave its neighbours without a fraction.
  Id<Expr> User = In.Links.Parent[Node];
  while (User && P.Exprs[User].Kind == ExprKind::Cast)
    User = In.Links.Parent[User];
  if (Leaf.Seen == 0)
    Leaf.Seen = User && (isComputed(User) ||
                         P.Exprs[User].Kind == ExprKind::Conditional)
                    ? 1
                    : std::min(Leaf.Most, 0x1p30);
  int Bits = std::max(exponentOf(Leaf.Seen) + Headroom, LeastBits);
  // A short type that it nearly fills needs no guard.
  return fitted(std::move(Leaf), Ty.Bits <= 16 && Bits + Headroom >= Ty.Bits
                                     ? 30
                                     : std::min(Bits, 30));
}

double Lowering::seenOf(Id<Expr> Node) const {
  const Expr &E = P.Exprs[Node];
  double Seen = E.Constant ? std::abs(*E.Constant) : Made.factOf(Node).Most;
  if (passesOn(E))
    for (Id<Expr> Operand :
         llvm::drop_begin(E.Operands, E.Kind == ExprKind::Conditional))
      Seen = std::max(Seen, seenOf(Operand));
  return Seen;
}

Value Lowering::valueOf(Id<Expr> Node, Want Wanted) {
  const Expr &E = P.Exprs[Node];
  if (E.IsInserted) {
    Result.Converted.insert(Node);
    return valueOf(E.Operands[0], Wanted);
  }
  if (E.Constant && std::abs(*E.Constant) < std::ldexp(1, MostExponent)) {
    walk(P, Node,
         [&](Id<Expr> Part) { return Result.Converted.insert(Part).second; });
    return constant(*E.Constant, Node, !isSpelledOut(Node));
  }
  if (E.Kind == ExprKind::Cast && E.Ty.isReal() && !E.IsLimit &&
      P.Exprs[E.Operands[0]].Ty.Kind == TypeKind::Integer) {
    Result.Converted.insert(Node);
    return valueOf(E.Operands[0], Wanted);
  }
  if (E.Ty.Kind == TypeKind::Integer)
    return integerOf(Node);
  if (!isFixed(Node)) {
    Value Leaf = leaf(Kind::Enter, Node);
    Leaf.Seen = seenOf(Node);
    return entered(std::move(Leaf), Wanted);
  }
  Result.Converted.insert(Node);
  if (E.Kind == ExprKind::Assign) {
    if (E.IsPostfix)
      Result.Faults[Node] = "the value of `++` or `--` after it is used";
    return storeOf(Node);
  }
  if (E.Kind == ExprKind::Conditional)
    return choiceOf(Node, Wanted);
  if (passesOn(E))
    return E.Op == Operator::Negate ? negated(valueOf(E.Operands[0], Wanted))
                                    : valueOf(E.Operands[0], Wanted);
  return isComputed(Node) ? operationOf(Node, Wanted) : leaf(Kind::Read, Node);
}

/// Integers add exactly, so parentheses among the addends mean nothing.
void Lowering::findAddends(Addend Whole, std::vector<Addend> &Into) {
  const Expr &E = P.Exprs[Whole.Node];
  if (E.Kind == ExprKind::Binary && isSum(E.Op) && isComputed(Whole.Node)) {
    findAddends({E.Operands[0], Whole.IsNegated}, Into);
    findAddends(
        {E.Operands[1], Whole.IsNegated != (E.Op == Operator::Subtract)}, Into);
  } else if (E.Op == Operator::Negate && isFixed(Whole.Node)) {
    findAddends({E.Operands[0], !Whole.IsNegated}, Into);
  } else {
    return Into.push_back(Whole);
  }
  Result.Converted.insert(Whole.Node);
}

void Lowering::findFactors(Id<Expr> Node, std::vector<Id<Expr>> &Into) {
  const Expr &E = P.Exprs[Node];
  if (E.Kind != ExprKind::Binary || E.Op != Operator::Multiply ||
      !isComputed(Node))
    return Into.push_back(Node);
  Result.Converted.insert(Node);
  for (Id<Expr> Operand : E.Operands)
    findFactors(Operand, Into);
}

Value Lowering::sumOf(llvm::ArrayRef<Addend> Addends, Want Wanted,
                      const Fact &Known) {
  double Seen = 0;
  for (const Addend &Each : Addends)
    Seen += seenOf(Each.Node);
  // With one format to aim at, products can land in it without a shift.
  Want OfPart = Wanted;
  if (int Finest = fracFor(Seen); Seen > 0 && Addends.size() > 1 &&
                                  Finest + 2 * Wanted.IsExact < Wanted.Frac)
    OfPart = {Finest - 1, true};
  std::vector<Value> Parts;
  for (auto [Node, IsNegated] : Addends)
    Parts.emplace_back(valueOf(Node, OfPart)).IsNegated = IsNegated;
  return sum(std::move(Parts), Wanted, Known);
}

Value Lowering::productOf(std::vector<Id<Expr>> Factors, Want Wanted,
                          Fact Known) {
  // Bits of a factor that the other would scale to below a step are of no use.
  auto WantBeside = [&](double Other) {
    return Other > 0 ? Want{Wanted.Frac + exponentOf(Other) + 1} : Want();
  };
  if (Factors.size() == 2) {
    Value A = wordOf(Factors[0], WantBeside(seenOf(Factors[1])));
    return product(std::move(A),
                   wordOf(Factors[1], WantBeside(seenOf(Factors[0]))), Wanted,
                   Known);
  }
  Id<Expr> Last = Factors.back();
  Factors.pop_back();
  Fact OfRest{.Most = 1, .Significant = Known.Significant, .Word = Known.Word};
  for (Id<Expr> Each : Factors)
    OfRest.Most *= seenOf(Each);
  OfRest.Significant = std::min(AllBits, OfRest.Significant + 6);
  Value Rest = narrowed(productOf(std::move(Factors), {}, OfRest), {}, OfRest);
  return product(std::move(Rest), wordOf(Last), Wanted, Known);
}

/// In a region, a divisor or an argument near zero would magnify the error.
Value Lowering::clearOfZero(Value V) {
  if (!IsInRegion || V.Is == Kind::Constant)
    return V;
  V = over(Kind::Clear, std::move(V));
  V.Number = std::clamp(
      std::floor(std::ldexp(std::max(V.Least / 2, V.Seen / 128), V.Frac)), 1.0,
      0x1p30);
  return V;
}

Value Lowering::operationOf(Id<Expr> Node, Want Wanted) {
  const Expr &E = P.Exprs[Node];
  Fact Known = demandOn(Node);
  if (E.Kind == ExprKind::Call) {
    std::string Function = fixedFunctionOf(P, E);
    std::vector<Value> Arguments;
    for (Id<Expr> Operand : E.Operands)
      Arguments.push_back(wordOf(Operand));
    if (Function == "sqrt" || Function == "log")
      Arguments[0] = clearOfZero(std::move(Arguments[0]));
    if (Function.empty())
      Result.Faults[Node] = "its function has no form in fixed point";
    return Function.empty()
               ? Arguments[0]
               : called(Function, std::move(Arguments), Wanted, Known);
  }
  if (isSum(E.Op)) {
    std::vector<Addend> Addends;
    findAddends({E.Operands[0]}, Addends);
    if (E.Operands.size() > 1) {
      findAddends({E.Operands[1], E.Op == Operator::Subtract}, Addends);
      return sumOf(Addends, Wanted, Known);
    }
    return sum({valueOf(E.Operands[0], Wanted),
                constant(E.Op == Operator::Add ? 1 : -1, {}, false)},
               Wanted, Known);
  }
  if (E.Op == Operator::Divide) {
    Value A = wordOf(E.Operands[0]);
    return quotient(std::move(A), clearOfZero(wordOf(E.Operands[1])), Wanted,
                    Known);
  }
  // Invariant factors go first, so that their product can leave the loop.
  std::vector<Id<Expr>> Factors;
  for (Id<Expr> Operand : E.Operands)
    findFactors(Operand, Factors);
  auto Moves = [&](Id<Expr> Each) {
    return !Loop || !In.isInvariant(Each, *Loop);
  };
  if (Factors.size() > 2 && llvm::count_if(Factors, Moves) == 1)
    std::iter_swap(llvm::find_if(Factors, Moves), Factors.end() - 1);
  else
    Factors.assign(E.Operands.begin(), E.Operands.end());
  return productOf(std::move(Factors), Wanted, Known);
}

Value Lowering::choiceOf(Id<Expr> Node, Want Wanted) {
  const Expr &E = P.Exprs[Node];
  std::vector<Value> Parts;
  Parts.push_back(isCompared(E.Operands[0])
                      ? comparisonOf(E.Operands[0])
                      : leaf(Kind::Native, E.Operands[0]));
  llvm::SaveAndRestore<const LoopShape *> Outside(Loop, nullptr);
  int Finest = INT_MIN;
  bool HasRanges = true;
  for (Id<Expr> Arm : llvm::drop_begin(E.Operands)) {
    Parts.push_back(wordOf(Arm, Wanted));
    if (isFixed(Arm))
      Finest = std::max(Finest, std::min(Parts.back().Frac, Wanted.Frac));
    else
      HasRanges &= Wanted.IsExact || P.Exprs[Arm].Constant;
  }
  align(llvm::MutableArrayRef(Parts).drop_front());
  if (constexpr int MostLoss = 4;
      !isTried(Node) && (!HasRanges || Parts[1].Frac + MostLoss < Finest))
    Result.Faults[Node] =
        "no run shows that one format suits both arms of a choice";
  Value Choice = over(Kind::Select, std::move(Parts));
  Choice.Most = std::max(Choice.Most, Choice.Parts[1].Most);
  Choice.Seen = std::max(Choice.Seen, Choice.Parts[1].Seen);
  Choice.Least = std::min(Choice.Least, Choice.Parts[1].Least);
  return Choice;
}

Value Lowering::comparisonOf(Id<Expr> Node) {
  const Expr &E = P.Exprs[Node];
  Result.Converted.insert(Node);
  std::vector<Value> Sides;
  for (Id<Expr> Side : E.Operands)
    Sides.push_back(wordOf(Side));
  if (IsInRegion) {
    // A decision stands only if the error cannot have tipped it.
    Sides[1].IsNegated = true;
    if (Sides[1].Is == Kind::Constant && Sides[1].Most == 0)
      Sides.pop_back();
    Value Gap = sum(std::move(Sides), {}, {});
    Sides = {over(Kind::Clear, std::move(Gap)), constant(0, {}, false)};
  }
  align(Sides);
  Value Test = over(Kind::Compare, std::move(Sides));
  Test.Source = Node;
  Test.IsInvariant = false;
  return Test;
}

Value Lowering::left(Value V, Id<Expr> Node) {
  if (std::abs(V.Frac) > MostFrac)
    Result.Faults[Node] = "its values are too large or too small";
  if (IsInRegion)
    V = over(Kind::Clear, std::move(V));
  V = over(Kind::Leave, std::move(V));
  V.Source = Node;
  return V;
}

Value Lowering::updatedInFloat(Id<Expr> Node, Value Place) {
  const Expr &E = P.Exprs[Node];
  Want Wanted{Place.Frac, true};
  Value New{.Is = Kind::Enter, .Source = Node};
  New.Parts.push_back(left(std::move(Place), E.Operands[0]));
  llvm::SaveAndRestore<const LoopShape *> Outside(Loop, nullptr);
  if (E.Operands.size() > 1)
    visit(E.Operands[1]);
  return entered(std::move(New), Wanted);
}

Value Lowering::storeOf(Id<Expr> Node) {
  const Expr &E = P.Exprs[Node];
  const QFormat &Q = *formatOf(E.Operands[0]);
  Result.Converted.insert(Node);
  Value Place = leaf(Kind::Read, E.Operands[0]);
  Id<Expr> Computed = E.Op == Operator::None ? E.Operands[1] : Node;
  if (E.Op != Operator::None && !isRepeatable(E.Operands[0]))
    Result.Faults[Node] = "its place would be evaluated twice";
  Value Given = stored(updatesInFloat(Node) ? updatedInFloat(Node, Place)
                       : Computed == Node   ? operationOf(Node, {Q.Frac, true})
                                            : valueOf(Computed, {Q.Frac, true}),
                       Q, Made.factOf(Computed).Significant == AllBits);
  Value Store = over(Kind::Store, std::move(Place), std::move(Given));
  Store.Source = Node;
  Store.IsInvariant = false;
  return Store;
}

} // namespace amp::fixed
