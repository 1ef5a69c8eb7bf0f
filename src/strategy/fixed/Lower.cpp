// A root is a largest expression that is computed in fixed point. Its leaves
// keep their text, and may hold further roots.
//
//   y[i] += a * x[i]   ->   y[i] = amp_fit(y[i] + amp_mulh(a, x[i]), 28)
#include "Lower.h"

#include <llvm/Support/SaveAndRestore.h>

#include <cmath>

namespace amp::fixed {
namespace {

struct Addend {
  Id<Expr> Node;
  bool IsNegated = false;
};

bool isSum(Operator Op) {
  return Op == Operator::Add || Op == Operator::Subtract;
}

class Lowering {
public:
  Lowering(const Code &In, const Allocation &Made)
      : In(In), P(In.P), Made(Made) {}

  void lowerTop(Id<Expr> Top);
  void enterRegions();

  Lowered Result;

private:
  const QFormat *formatOf(Id<Expr> Node) const {
    auto Known = Made.Stored.find(In.Tied.OfExpr[Node]);
    // To its callers, a region's parameters are still floats.
    return Known == Made.Stored.end() ||
                   (IsInRegion &&
                    !In.isLocalTo(Known->first, P.Exprs[Node].Owner))
               ? nullptr
               : &Known->second;
  }
  bool isComputed(Id<Expr> Node) const {
    const Expr &E = P.Exprs[Node];
    return E.Ty.isReal() && !E.Constant && E.Computed != Format::None &&
           Made.factOf(Node).Significant > 0;
  }
  /// Where the plan is silent, the code is cold and can afford every bit.
  Fact demandOn(Id<Expr> Node) const {
    Fact Known = Made.factOf(Node);
    Known.Significant = Known.Significant ? Known.Significant : AllBits;
    return Known;
  }
  bool isFixed(Id<Expr> Node) const;
  bool isCompared(Id<Expr> Node) const;
  bool isUsed(Id<Expr> Node) const;
  bool isSpelledOut(Id<Expr> Constant) const;

  void visit(Id<Expr> Node);
  void visitOperands(Id<Expr> Node);
  void visitScan(Id<Expr> Node);

  Value leaf(Kind Is, Id<Expr> Node);
  Value entered(Value Leaf, Want Wanted);
  Value valueOf(Id<Expr> Node, Want Wanted);
  Value wordOf(Id<Expr> Node, Want Wanted = {}) {
    return narrowed(valueOf(Node, Wanted), Wanted, demandOn(Node));
  }
  double seenOf(Id<Expr> Node) const;
  void findAddends(Addend Whole, std::vector<Addend> &Into);
  void findFactors(Id<Expr> Node, std::vector<Id<Expr>> &Into);
  Value sumOf(llvm::ArrayRef<Addend> Addends, Want Wanted, const Fact &Known);
  Value productOf(std::vector<Id<Expr>> Factors, Want Wanted, Fact Known);
  Value operationOf(Id<Expr> Node, Want Wanted);
  Value clearOfZero(Value V);
  Value choiceOf(Id<Expr> Node, Want Wanted);
  Value comparisonOf(Id<Expr> Node);
  Value left(Value V, Id<Expr> Node);
  Value storeOf(Id<Expr> Node);
  std::optional<Value> runningSumOf(Id<Expr> Node);
  Value temporaryFor(const Value &Held, const char *Stem);
  void hoistFrom(Value &V);

  const Code &In;
  const Program &P;
  const Allocation &Made;
  uint32_t Temporaries = 0;
  // Of the expression at hand.
  const LoopShape *Loop = nullptr;
  bool IsInRegion = false;
};

bool Lowering::isFixed(Id<Expr> Node) const {
  const Expr &E = P.Exprs[Node];
  if (!E.Ty.isReal() || E.Constant || E.Kind == ExprKind::Bind)
    return false;
  if (E.Kind == ExprKind::Assign)
    return formatOf(E.Operands[0]);
  if (passesOn(E))
    return llvm::any_of(
        llvm::drop_begin(E.Operands, E.Kind == ExprKind::Conditional),
        [&](Id<Expr> Operand) { return isFixed(Operand); });
  return (!E.IsPlace || E.IsWritten) && E.Op != Operator::Comma &&
         (isComputed(Node) || formatOf(Node));
}

bool Lowering::isCompared(Id<Expr> Node) const {
  const Expr &E = P.Exprs[Node];
  auto IsFixed = [&](Id<Expr> Side) { return isFixed(Side); };
  return E.Kind == ExprKind::Binary && E.isComparison() &&
         llvm::any_of(E.Operands, IsFixed) &&
         llvm::all_of(E.Operands, [&](Id<Expr> Side) {
           return isFixed(Side) ||
                  std::abs(P.Exprs[Side].Constant.value_or(NAN)) <
                      std::ldexp(1, MostExponent);
         });
}

bool Lowering::isUsed(Id<Expr> Node) const {
  Id<Expr> Parent = In.Links.Parent[Node];
  return Parent && (P.Exprs[Parent].Op != Operator::Comma ||
                    (P.Exprs[Parent].Operands[1] == Node && isUsed(Parent)));
}

/// Whether its digits stand right there, so that no other build changes it.
bool Lowering::isSpelledOut(Id<Expr> Constant) const {
  const Expr &E = P.Exprs[Constant];
  if (E.Kind != ExprKind::Literal)
    return E.Kind != ExprKind::SizeOf &&
           llvm::all_of(E.Operands,
                        [&](Id<Expr> Part) { return isSpelledOut(Part); });
  llvm::StringRef Text = P.textOf(E.Whole);
  Text = Text.substr(Text.rfind('(') + 1).ltrim(" .");
  return !E.Whole || Text.starts_with("M_") ||
         (!Text.empty() && llvm::isDigit(Text.front()));
}

void Lowering::lowerTop(Id<Expr> Top) {
  Loop = In.shapeOf(In.loopAround(Top));
  if (Loop && !(Loop->IsPlain && Loop->Steps.contains(Top)))
    Loop = nullptr;
  IsInRegion = Made.Regions.contains(P.Exprs[Top].Owner);
  visit(Top);
  if (!Loop)
    return;
  LoopCode &Around = Result.Loops[Loop->Whole];
  Around.Count = std::max(Around.Count, countOf(P, Made, Top));
  const Expr &E = P.Exprs[Top];
  if (auto Root =
          Result.Roots.find(E.Kind == ExprKind::Bind ? E.Operands[0] : Top);
      Root != Result.Roots.end())
    hoistFrom(Root->second.Parts.back());
}

void Lowering::enterRegions() {
  Loop = nullptr;
  for (auto [Each, Q] : Made.Stored)
    if (const Decl &D = P.Decls[In.Tied.All[Each].Members[0]];
        D.Kind == DeclKind::Parameter && Made.Regions.contains(D.Owner)) {
      Value Given{.Is = Kind::Enter, .Held = Each, .Name = D.Name};
      Given.Seen = std::ldexp(1, Q.Bits - Q.Frac - 2);
      Result.Entries[D.Owner].push_back(
          over(Kind::Store,
               Value{.Is = Kind::Temporary,
                     .Frac = Q.Frac,
                     .OwnFrac = Q.Frac,
                     .Held = Each,
                     .Name = D.Name + "_fixed"},
               stored(entered(std::move(Given), {Q.Frac, true}), Q)));
    }
  for (auto [Whole, Known] : Made.Loops)
    if (Made.Regions.contains(In.Effect.ownerOf(Whole)))
      Result.Loops[Whole].IsBounded = true;
}

/// A node whose user is not in fixed point.
void Lowering::visit(Id<Expr> Node) {
  const Expr &E = P.Exprs[Node];
  auto IsNumber = [&](Id<Expr> Operand) {
    const Expr &Given = P.Exprs[Operand];
    return !Given.IsPlace &&
           (Given.Ty.isReal() || Given.Ty.Kind == TypeKind::Integer);
  };
  const QFormat *Q = formatOf(Node);
  if (Q && (E.Kind == ExprKind::List ||
            (E.Kind == ExprKind::Bind && E.Ty.isReal()))) {
    for (Id<Expr> Operand : E.Operands) {
      if (!IsNumber(Operand)) {
        visit(Operand);
      } else if (P.Exprs[writtenNodeOf(P, Operand)].Whole ||
                 P.Exprs[Operand].Constant.value_or(0) != 0 ||
                 P.Exprs[Operand].Kind != ExprKind::Literal) {
        Value Given = stored(valueOf(Operand, {Q->Frac, true}), *Q,
                             Made.factOf(Operand).Significant == AllBits);
        if (isCompared(Operand) || P.roleOf(P.Exprs[Operand]) == Role::Scan)
          Result.Faults[Operand] = "it is given the outcome of a test";
        // An initialiser may have to be a constant expression.
        Given.IsNamed = false;
        Value &Root = Result.Roots[Operand] =
            over(Kind::Give, std::move(Given));
        Root.Held = In.Tied.OfExpr[Node];
      }
    }
  } else if (P.roleOf(E) == Role::Scan) {
    visitScan(Node);
  } else if (isCompared(Node)) {
    Result.Roots[Node] = comparisonOf(Node);
  } else if (E.Kind == ExprKind::Cast && E.Ty.Bits > 1 && !IsInRegion &&
             isFixed(E.Operands[0]) && (E.Ty.IsSigned || E.Whole)) {
    Value Whole = wordOf(E.Operands[0]);
    QFormat Taken{32, std::clamp(Whole.Frac, 0, 30)};
    if (Taken.Frac != Whole.Frac)
      Whole = stored(std::move(Whole), Taken);
    Result.Roots[E.Operands[0]] = over(Kind::Truncate, std::move(Whole));
    Result.Converted.insert(Node);
  } else if (!isFixed(Node) ||
             (E.Kind == ExprKind::Call && !isComputed(Node) && !isUsed(Node))) {
    visitOperands(Node);
  } else if (E.Kind == ExprKind::Assign && !isUsed(Node)) {
    std::optional<Value> Running = runningSumOf(Node);
    Result.Roots[Node] = Running ? std::move(*Running) : storeOf(Node);
  } else if (E.IsPlace) {
    Result.Faults[Node] =
        "the result of an assignment to it is used as a place";
  } else {
    Result.Roots[Node] = left(wordOf(Node), Node);
  }
}

void Lowering::visitOperands(Id<Expr> Node) {
  // What is quoted may be evaluated at any time, or never.
  llvm::SaveAndRestore<const LoopShape *> Outside(Loop, nullptr);
  for (Id<Expr> Operand : P.Exprs[Node].Operands)
    visit(Operand);
}

void Lowering::visitScan(Id<Expr> Node) {
  const Expr &Call = P.Exprs[Node];
  visitOperands(Node);
  Value Made{.Is = Kind::Scan, .Source = Node};
  int First = P.Functions[Call.Callee].Parameters.size();
  for (auto [Position, Operand] : llvm::enumerate(Call.Operands))
    if (const QFormat *Q = formatOf(Operand)) {
      Value Given{.Is = Kind::Enter,
                  .Held = In.Tied.OfExpr[Operand],
                  .Name = fmt::format("amp_read{}", Made.Parts.size() + 1)};
      Given.Seen = std::ldexp(1, Q->Bits - Q->Frac - 2);
      Value &Part = Made.Parts.emplace_back(over(
          Kind::Give, stored(entered(std::move(Given), {Q->Frac, true}), *Q)));
      Part.Held = In.Tied.OfExpr[Operand];
      Part.Source = P.Exprs[Operand].Operands[0];
      Part.Amount = Position - First;
    }
  if (!Made.Parts.empty())
    Result.Roots[Node] = std::move(Made);
}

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
  if (Leaf.Seen == 0)
    Leaf.Seen = Leaf.bound() / 4;
  Result.Converted.insert(Node);
  visitOperands(Node);
  return Leaf;
}

Value Lowering::entered(Value Leaf, Want Wanted) {
  if (Leaf.Seen == 0)
    Leaf.Seen = Wanted.IsExact ? std::ldexp(1, 28 - Wanted.Frac) : 1;
  int Finest = fracFor(Leaf.Seen) + (Wanted.IsExact ? 1 : -2);
  Leaf.Frac = Leaf.OwnFrac = std::clamp(std::min(Wanted.Frac, Finest), -90, 90);
  Leaf.Most = INT32_MAX;
  return fitted(std::move(Leaf), Wanted.IsExact ? 30 : 28);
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
  if (E.Ty.Kind == TypeKind::Integer) {
    Value Leaf = leaf(Kind::Integer, Node);
    Leaf.IsWide = E.Ty.IsSigned && E.Ty.Bits > 32;
    Leaf.Most = std::ldexp(1, E.Ty.Bits - E.Ty.IsSigned) - !E.Ty.IsSigned;
    int Bits = E.Ty.Bits <= 16 || Leaf.Seen == 0
                   ? 30
                   : std::clamp(exponentOf(Leaf.Seen) + 3, 8, 30);
    Leaf = fitted(std::move(Leaf), Bits);
    Leaf.Seen = Leaf.Seen > 0 ? Leaf.Seen : Leaf.Most;
    return Leaf;
  }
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
  for (Id<Expr> Arm : llvm::drop_begin(E.Operands))
    Parts.push_back(wordOf(Arm, Wanted));
  align(llvm::MutableArrayRef(Parts).drop_front());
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
  if (std::abs(V.Frac) > 90)
    Result.Faults[Node] = "its values are too large or too small";
  if (IsInRegion)
    V = over(Kind::Clear, std::move(V));
  V = over(Kind::Leave, std::move(V));
  V.Source = Node;
  return V;
}

Value Lowering::storeOf(Id<Expr> Node) {
  const Expr &E = P.Exprs[Node];
  const QFormat &Q = *formatOf(E.Operands[0]);
  Result.Converted.insert(Node);
  Value Place = leaf(Kind::Read, E.Operands[0]);
  Id<Expr> Computed = E.Op == Operator::None ? E.Operands[1] : Node;
  if (E.Op != Operator::None &&
      !llvm::all_of(P.Exprs[E.Operands[0]].Operands,
                    [&](Id<Expr> Part) { return In.Effect.of(Part).isPure(); }))
    Result.Faults[Node] = "its place would be evaluated twice";
  Value Given = stored(Computed == Node ? operationOf(Node, {Q.Frac, true})
                                        : valueOf(Computed, {Q.Frac, true}),
                       Q, Made.factOf(Computed).Significant == AllBits);
  Value Store = over(Kind::Store, std::move(Place), std::move(Given));
  Store.Source = Node;
  Store.IsInvariant = false;
  return Store;
}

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
      !(isSum(E.Op) || E.Op == Operator::None))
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
    Step = shifted(std::move(Step), std::min(Frac, Step.Frac));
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
  Value Named = temporaryFor(V, "amp_invariant");
  Named.MayBeZero = V.MayBeZero;
  Result.Loops[Loop->Whole].Before.push_back(
      over(Kind::Store, Named, std::move(V)));
  V = std::move(Named);
  V.IsNegated = IsNegated;
}

} // namespace

std::set<Id<Expr>> topsOf(const Code &In, const Allocation &Made) {
  std::set<Id<Expr>> Tops;
  for (Id<Expr> Node : In.P.Exprs.ids())
    if (Made.Stored.contains(In.Tied.OfExpr[Node]) ||
        Made.factOf(Node).Significant)
      Tops.insert(In.topOf(Node));
  // A region's callers know nothing of it.
  if (!Made.Regions.empty())
    std::erase_if(Tops, [&](Id<Expr> Top) {
      return !Made.Regions.contains(In.P.Exprs[Top].Owner);
    });
  return Tops;
}

Lowered lower(const Code &In, const Allocation &Made,
              const std::set<Id<Expr>> &Tops) {
  Lowering Pass(In, Made);
  for (Id<Expr> Top : Tops)
    Pass.lowerTop(Top);
  Pass.enterRegions();
  return std::move(Pass.Result);
}

double countOf(const Program &P, const Allocation &Made, Id<Expr> Root) {
  // A node runs as often as its operands, but for the arms of a choice.
  double Count = 0;
  walk(P, Root, [&](Id<Expr> Node) {
    Count = std::max(Count, Made.factOf(Node).Count);
    return true;
  });
  return Count;
}

Id<Expr> writtenNodeOf(const Program &P, Id<Expr> Node) {
  while (P.Exprs[Node].IsInserted)
    Node = P.Exprs[Node].Operands[0];
  return Node;
}

} // namespace amp::fixed
