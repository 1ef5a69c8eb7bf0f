// Rewrites that need no second copy of the code.
#include "Body.h"
#include "Exactness.h"
#include "Rewrites.h"

#include <cmath>

using llvm::StringRef;

namespace amp::math {
namespace {

/// Of `a + b - c`: the operators from the last to the first.
std::vector<Id<Expr>> chainAt(const Code &C, Id<Expr> Top) {
  const Program &P = C.P;
  std::vector<Id<Expr>> Links;
  for (Id<Expr> Each = Top;
       P.Exprs[Each].Kind == ExprKind::Binary && isAdditive(P.Exprs[Each]) &&
       P.Exprs[Each].Computed == P.Exprs[Top].Computed &&
       (Each == Top || !P.Exprs[Each].IsParenthesised);
       Each = P.Exprs[Each].Operands[0])
    Links.push_back(Each);
  return Links;
}

/// Moves the term at that link, or else the first term, to the end.
Expected<std::vector<Rewrite>> movedToEnd(const Code &C,
                                          llvm::ArrayRef<Id<Expr>> Chain,
                                          Id<Expr> Link, bool IsFirst) {
  const Program &P = C.P;
  for (Id<Expr> Each : Chain) {
    AMP_TRY(C.operatorOf(Each));
    for (Id<Expr> Operand : P.Exprs[Each].Operands)
      if (const Expr &E = P.Exprs[Operand];
          E.IsInserted || !E.Ty.isReal() || E.Ty.Real != P.Exprs[Each].Computed)
        return fail("its terms have different types");
  }
  bool Subtracts = P.Exprs[Link].Op == Operator::Subtract;
  Span Left = P.Exprs[C.operand(Link, 0)].Whole,
       Right = P.Exprs[C.operand(Link, 1)].Whole,
       Last = P.Exprs[C.operand(Chain[0], 1)].Whole;
  if (IsFirst)
    return std::vector<Rewrite>{
        {between(Left, Left.Begin, Right.Begin), {Subtracts ? "- " : ""}},
        {Last, {Last, " + ", Left}}};
  return std::vector<Rewrite>{{between(Left, Left.End, Right.End), {}},
                              {Last, {Last, Subtracts ? " - " : " + ", Right}}};
}

} // namespace

Expected<Change> inlined(const Code &C, Id<Expr> Call, Fits Fitted) {
  std::optional<MathCall> Found = mathCallAt(C, Call);
  if (!Found ||
      (Found->Kind != CallKind::Fitted && Found->Kind != CallKind::Product))
    return fail("it is no call that can be fitted");
  return Change{
      .Rewrites = AMP_TRY(rewritesFor(C, *Found, Fitted)),
      .Users = {C.P.Exprs[Call].Whole},
      .Summary = Found->Kind == CallKind::Product ? "a power as products" : ""};
}

Expected<Change> multiplied(const Code &C, Id<Expr> Division) {
  const Expr &E = C.P.Exprs[Division];
  if (E.Op != Operator::Divide || !isFloatOrDouble(E.Computed) ||
      !E.Ty.isReal() || E.Constant || decidesExactly(C, Division))
    return fail("it is no division whose last digit is free");
  Id<Expr> Divisor = C.operand(Division, 1);
  double Size = std::abs(C.P.Exprs[Divisor].Constant.value_or(0));
  // Compilers do this themselves where it is exact.
  if (int Exponent = 0;
      Size < 1e-30 || Size > 1e30 || std::frexp(Size, &Exponent) == 0.5)
    return fail("its divisor is no constant that a reciprocal can stand for");
  Span Slash = AMP_TRY(C.operatorOf(Division));
  std::vector<Piece> Inverse = AMP_TRY(C.factor(Divisor, E.Whole));
  Inverse.insert(Inverse.begin(),
                 E.Computed == Format::Float ? "(1.0f / " : "(1.0 / ");
  Inverse.emplace_back(")");
  return Change{
      .Rewrites = {{between(Slash, Slash.Begin, Slash.Begin + 1), {"*"}},
                   {C.P.Exprs[Divisor].Whole, Inverse}},
      .Summary = "multiplies by a reciprocal"};
}

Expected<Change> withShorterChains(const Code &C, Id<Stmt> Loop) {
  const Program &P = C.P;
  Body Trip = AMP_TRY(bodyOf(C, Loop));
  std::set<Sum> JustStored;
  for (const Access &Each : Trip.Accesses)
    if (Each.IsWritten && Each.IsLinear && Each.movesWith(Trip.Counter))
      JustStored.insert(Trip.Symbols.substitute(
          Each.Place, {{Trip.Counter, Sum(Trip.Counter) - Trip.Loop.Step}}));
  auto Waits = [&](Id<Expr> Term) {
    bool Found = false;
    walk(P, Term, [&](Id<Expr> Part) {
      const Access *Read = Trip.accessAt(Part);
      return !(Found |= Read && JustStored.contains(Read->Place));
    });
    return Found;
  };

  Change Made{.Summary = "adds last what the trip before has stored"};
  std::set<Id<Expr>> Seen;
  for (Id<Expr> Node : C.nodesIn(Trip.Loop.Body)) {
    std::vector<Id<Expr>> Chain = chainAt(C, Node);
    if (Seen.contains(Node) || Chain.size() < 2 ||
        !isFloatOrDouble(P.Exprs[Node].Computed) ||
        !holds(P.Stmts[Loop].Whole, P.Exprs[Node].Whole))
      continue;
    walk(P, Node, [&](Id<Expr> Part) { return Seen.insert(Part), true; });
    auto Link = llvm::find_if(
        Chain, [&](Id<Expr> Each) { return Waits(C.operand(Each, 1)); });
    bool IsFirst = Link == Chain.end();
    if (Link == Chain.begin() ||
        IsFirst != Waits(C.operand(IsFirst ? Chain.back() : *Link, 0)))
      continue;
    llvm::append_range(
        Made.Rewrites,
        AMP_TRY(movedToEnd(C, Chain, IsFirst ? Chain.back() : *Link, IsFirst)));
  }
  if (Made.Rewrites.empty() || !Trip.Inner.empty())
    return fail("no sum waits for the trip before");
  return Made;
}

Expected<Change> withAttribute(const Code &C, Id<Stmt> Loop,
                               const std::string &Macro) {
  const Function &F = C.P.Functions[C.Effect.ownerOf(Loop)];
  Span Start = C.startOfFunction(Loop);
  if (!Start)
    return fail("no attribute can stand before `{}`", F.Name);
  StringRef Head = StringRef(C.P.Files[Start.File].Text)
                       .substr(Start.Begin)
                       .split('{')
                       .first;
  // Either keeps the function from being inlined.
  bool IsForAvx2 = Macro == Avx2Macro;
  if (Head.contains_insensitive("_inline") || Head.contains("AMP_") ||
      Head.contains("target") ||
      (IsForAvx2 &&
       (!F.IsCopyable || F.Name == "main" ||
        Head.contains_insensitive("inline") || !C.P.Files[Start.File].IsUnit)))
    return fail("`{}` cannot take {}", F.Name, Macro);
  return Change{.Attributes = {{Start, {Macro}}},
                .Summary = IsForAvx2 ? "gcc also compiles its function for AVX2"
                                     : "gcc may vectorise it at -O2"};
}

} // namespace amp::math
