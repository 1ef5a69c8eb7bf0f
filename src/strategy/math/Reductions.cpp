#include "Reductions.h"
#include "Calls.h"
#include "amp/analysis/Ranges.h"

namespace amp::math {
namespace {

/// Accounts for each mention of an accumulator as part of an update.
class Matcher {
public:
  Matcher(const Code &C, const Body &Loop,
          const std::vector<Id<Expr>> &Mentions)
      : C(C), P(C.P), Loop(Loop),
        Found{.Mentions = Mentions, .Real = P.Exprs[Mentions[0]].Ty.Real} {}

  Expected<Reduction> run();

private:
  bool isOwn(Id<Expr> Node) const {
    return llvm::is_contained(Found.Mentions, Node);
  }
  bool addsOwn(Id<Expr> Node) const;
  std::optional<Fold> choiceBy(Id<Expr> Test, Id<Expr> Taken,
                               Id<Expr> Left) const;
  std::optional<Fold> match(Id<Expr> Store);

  const Code &C;
  const Program &P;
  const Body &Loop;
  Reduction Found;
  size_t Explained = 0;
};

bool Matcher::addsOwn(Id<Expr> Node) const {
  const Expr &E = P.Exprs[Node];
  return isOwn(Node) ||
         (E.Kind == ExprKind::Binary && isAdditive(E) &&
          (addsOwn(C.operand(Node, 0)) ||
           (E.Op == Operator::Add && addsOwn(C.operand(Node, 1)))));
}

/// What `Test ? Taken : Left` picks, if one of the two is the accumulator.
std::optional<Fold> Matcher::choiceBy(Id<Expr> Test, Id<Expr> Taken,
                                      Id<Expr> Left) const {
  const Expr &E = P.Exprs[Test];
  if (!E.isComparison() || E.Op == Operator::Equal ||
      E.Op == Operator::NotEqual || isOwn(Taken) == isOwn(Left))
    return std::nullopt;
  Id<Expr> Larger = C.operand(Test, 0), Smaller = C.operand(Test, 1);
  if (E.Op == Operator::Less || E.Op == Operator::LessEqual)
    std::swap(Larger, Smaller);
  auto Same = [&](Id<Expr> A, Id<Expr> B) {
    return isOwn(A) ? isOwn(B) : isSameValue(P, A, B);
  };
  if (Same(Taken, Larger) && Same(Left, Smaller))
    return Fold::Greatest;
  if (Same(Taken, Smaller) && Same(Left, Larger))
    return Fold::Least;
  return std::nullopt;
}

std::optional<Fold> Matcher::match(Id<Expr> Store) {
  const Expr &E = P.Exprs[Store];
  Fold Adding = E.Ty.isReal() ? Fold::Sum : Fold::Count;
  ++Explained;
  if (isAdditive(E)) {
    const Type &Term = P.Exprs[E.Operands.back()].Ty;
    Found.OfTerms =
        std::max(Found.OfTerms, Term.isReal() ? Term.Real : Found.Real);
    return Adding;
  }
  if (E.Op != Operator::None)
    return std::nullopt;
  Id<Expr> Value = C.operand(Store, 1);
  const Expr &V = P.Exprs[Value];
  Found.OfTerms = std::max(Found.OfTerms, Found.Real);
  ++Explained;
  if (addsOwn(Value))
    return Adding;
  if (!E.Ty.isReal())
    return std::nullopt;
  if (std::optional<MathCall> Call = mathCallAt(C, Value);
      Call && Call->Kind == CallKind::Simple &&
      llvm::any_of(Call->Arguments,
                   [&](Id<Expr> Each) { return isOwn(Each); })) {
    Found.TakesNaN |=
        !Call->Name.starts_with('f') && !isOwn(Call->Arguments[0]);
    return Call->Name.ends_with("min")   ? Fold::Least
           : Call->Name.ends_with("max") ? std::optional(Fold::Greatest)
                                         : std::nullopt;
  }
  if (V.Kind == ExprKind::Conditional) {
    ++Explained;
    Found.TakesNaN |= isOwn(C.operand(Value, 1));
    return choiceBy(C.operand(Value, 0), C.operand(Value, 1),
                    C.operand(Value, 2));
  }
  Id<Stmt> Around = C.Effect.parentOf(Loop.Statements.at(Store));
  if (P.Stmts[Around].Kind == StmtKind::Block &&
      P.Stmts[Around].Children.size() == 1)
    Around = C.Effect.parentOf(Around);
  const Stmt &If = P.Stmts[Around];
  if (If.Kind != StmtKind::If || If.Children.size() != 1 ||
      P.Stmts[C.Effect.parentOf(Around)].Children.size() != 1)
    return std::nullopt;
  Found.Tests.emplace_back(Around, Value);
  return choiceBy(If.Value, Value, E.Operands[0]);
}

Expected<Reduction> Matcher::run() {
  std::vector<std::optional<Fold>> Kinds;
  for (Id<Expr> Each : Found.Mentions)
    if (P.Exprs[Each].IsWritten)
      Kinds.push_back(match(C.Links.Parent[Each]));
  const Expr &First = P.Exprs[Found.Mentions[0]];
  bool IsNumber = First.Ty.isReal() ? isFloatOrDouble(Found.Real) &&
                                          isFloatOrDouble(Found.OfTerms)
                                    : First.Ty.Bits > 1;
  // A second update could hide the NaN that the first took.
  if (!IsNumber || Kinds.empty() || !llvm::all_equal(Kinds) || !Kinds[0] ||
      Explained != Found.Mentions.size() ||
      (Found.TakesNaN && Kinds.size() > 1))
    return fail("each trip needs the `{}` of the one before",
                First.Whole ? P.textOf(First.Whole) : "result");
  Found.Kind = *Kinds[0];
  return Found;
}

} // namespace

Expected<std::vector<Reduction>> reductionsOf(const Code &C, const Body &Loop) {
  std::vector<Reduction> All;
  for (Id<Decl> Each : Loop.Carried)
    All.push_back(AMP_TRY(Matcher(C, Loop, Loop.Scalars.at(Each)).run()));
  for (const Access &Each : Loop.Accesses)
    if (Each.IsWritten && !Each.IsTemporary && !Each.movesWith(Loop.Counter)) {
      All.push_back(AMP_TRY(Matcher(C, Loop, Each.Mentions).run()));
      All.back().MayBeAbsent =
          !Loop.AtEnd.Touched.contains(Each.Place) &&
          (C.P.Exprs[Each.Mentions[0]].Kind != ExprKind::Variable ||
           Loop.Definitions.contains(C.P.Exprs[Each.Mentions[0]].Referenced));
    }
  return All;
}

} // namespace amp::math
