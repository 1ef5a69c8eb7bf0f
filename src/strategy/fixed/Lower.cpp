// A root is a largest expression that is computed in fixed point. Its leaves
// keep their text, and may hold further roots.
//
//   y[i] += a * x[i]   ->   y[i] = amp_fit(y[i] + amp_mulh(a, x[i]), 28)
#include "Lowering.h"

#include <llvm/Support/SaveAndRestore.h>

#include <cmath>

namespace amp::fixed {

bool Lowering::isFixed(Id<Expr> Node) const {
  const Expr &E = P.Exprs[Node];
  if (!E.Ty.isReal() || E.Constant || E.Kind == ExprKind::Bind)
    return false;
  if (E.Kind == ExprKind::Assign)
    return formatOf(E.Operands[0]);
  // An untried choice stays in float, unless its test makes us expand a macro.
  if (E.Kind == ExprKind::Conditional && passesOn(E))
    return llvm::any_of(llvm::drop_begin(E.Operands),
                        [&](Id<Expr> Arm) { return isFixed(Arm); }) &&
           (isTried(Node) || (isCompared(E.Operands[0]) &&
                              !E.Whole.contains(P.Exprs[E.Operands[0]].Whole)));
  if (passesOn(E))
    return isFixed(E.Operands[0]);
  return (!E.IsPlace || E.IsWritten) && E.Op != Operator::Comma &&
         (isComputed(Node) || formatOf(Node));
}

/// The arms of a choice share a format, which may be too coarse for one of
/// them. Only a trial or a region's bound would show that.
bool Lowering::isTried(Id<Expr> Choice) const {
  return IsInRegion || llvm::any_of(llvm::drop_begin(P.Exprs[Choice].Operands),
                                    [&](Id<Expr> Arm) {
                                      return isFixed(Arm) && seenOf(Arm) > 0;
                                    });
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

bool Lowering::isRepeatable(Id<Expr> Place) const {
  const Expr &E = P.Exprs[Place];
  return (E.Kind != ExprKind::Call || P.roleOf(E) == Role::Container) &&
         llvm::all_of(E.Operands, [&](Id<Expr> Part) {
           return In.Effect.of(Part).isPure();
         });
}

/// Whether its digits stand right there, so that no other build changes it.
bool Lowering::isSpelledOut(Id<Expr> Constant) const {
  const Expr &E = P.Exprs[Constant];
  if (E.Kind != ExprKind::Literal)
    return E.Kind != ExprKind::SizeOf &&
           llvm::all_of(E.Operands, [&](Id<Expr> Part) {
             const Span &Inner = P.Exprs[Part].Whole;
             return (!Inner || !E.Whole || E.Whole.contains(Inner)) &&
                    isSpelledOut(Part);
           });
  if (!E.Whole)
    return E.Constant == 0;
  llvm::StringRef Text = P.textOf(E.Whole);
  Text = Text.substr(Text.rfind('(') + 1).ltrim(" .");
  return Text.starts_with("M_") ||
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
  auto Root = Result.Roots.find(E.Kind == ExprKind::Bind ? E.Operands[0] : Top);
  if (Root == Result.Roots.end())
    return;
  // A leaf that is all of its root cannot be quoted apart from the new text.
  bool IsLeaf = false;
  forEachPart(Root->second.Parts.back(), [&](const Value &V) {
    IsLeaf |= V.Source == writtenNodeOf(P, Root->first);
  });
  if (!IsLeaf)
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
        if (const Expr &Top = P.Exprs[In.topOf(Node)];
            Top.Kind == ExprKind::Bind &&
            (!Top.Owner || Top.Ty.IsConst ||
             P.Decls[Top.Referenced].Kind == DeclKind::Global))
          Given.IsInitialiser = true;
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
  Pass.lowerTiles();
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
