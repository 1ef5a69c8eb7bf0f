#include "amp/analysis/Loops.h"

namespace amp {
namespace {

bool names(const Program &P, Id<Expr> Node, Id<Decl> Variable) {
  return P.Exprs[Node].Kind == ExprKind::Variable &&
         P.Exprs[Node].Referenced == Variable;
}

/// A macro could have another value in another build.
int64_t writtenNumberOf(const Program &P, Id<Expr> Node) {
  const Expr &E = P.Exprs[Node];
  return E.Kind == ExprKind::Literal && E.Ty.Kind == TypeKind::Integer &&
                 E.Constant && E.Token && E.Whole.contains(E.Token) &&
                 *E.Constant < 1 << 30
             ? *E.Constant
             : 0;
}

/// 0 if it is no constant step.
int64_t stepOf(const Program &P, const Expr &Store, Id<Decl> Counter) {
  const Expr &Sum =
      Store.Op == Operator::None ? P.Exprs[Store.Operands[1]] : Store;
  if ((Sum.Op != Operator::Add && Sum.Op != Operator::Subtract) ||
      !names(P, Sum.Operands[0], Counter))
    return 0;
  return (Sum.Op == Operator::Add ? 1 : -1) *
         (Sum.Operands.size() == 1 ? 1 : writtenNumberOf(P, Sum.Operands[1]));
}

/// The value that the head gives to the counter, if it does nothing else.
Id<Expr> startIn(const Program &P, Id<Stmt> Head, Id<Decl> Counter) {
  const Stmt &S = P.Stmts[Head];
  if (S.Kind == StmtKind::Block)
    return S.Children.size() == 1 && S.Declared.size() == 1
               ? startIn(P, S.Children[0], Counter)
               : Id<Expr>();
  const Expr &E = P.Exprs[S.Value];
  bool Starts = E.Kind == ExprKind::Bind
                    ? E.Referenced == Counter
                    : E.Kind == ExprKind::Assign && E.Op == Operator::None &&
                          names(P, E.Operands[0], Counter);
  return Starts ? E.Operands.back() : Id<Expr>();
}

Operator mirrored(Operator Test) {
  using enum Operator;
  return Test == Less           ? Greater
         : Test == Greater      ? Less
         : Test == LessEqual    ? GreaterEqual
         : Test == GreaterEqual ? LessEqual
                                : Test;
}

bool approachesLimit(const CountedLoop &Loop) {
  using enum Operator;
  if (Loop.Test == NotEqual)
    return std::abs(Loop.Step) == 1;
  return Loop.Step > 0 ? Loop.Test == Less || Loop.Test == LessEqual
                       : Loop.Test == Greater || Loop.Test == GreaterEqual;
}

} // namespace

bool isLoop(const Program &P, Id<Stmt> Whole) {
  const Stmt &S = P.Stmts[Whole];
  return S.Kind == StmtKind::Block && !S.Children.empty() &&
         P.Stmts[S.Children.back()].Kind == StmtKind::Loop;
}

Expected<CountedLoop>
countedLoopOf(const Program &P, const EffectAnalysis &Effect, Id<Stmt> Whole) {
  const Stmt &Outer = P.Stmts[Whole];
  const Stmt &S = P.Stmts[Outer.Children.back()];
  if (!isLoop(P, Whole) || Outer.Children.size() != 2 || !S.Value || !S.Step ||
      P.Exprs[S.Step].Kind != ExprKind::Assign ||
      P.Exprs[S.Value].Kind != ExprKind::Binary ||
      !P.Exprs[S.Value].isComparison())
    return fail("a loop is not of the form `for (i = start; i < limit; i++)`");
  const Expr &Step = P.Exprs[S.Step], &Test = P.Exprs[S.Value];
  const Expr &Stepped = P.Exprs[Step.Operands[0]];
  if (Stepped.Kind != ExprKind::Variable ||
      Stepped.Ty.Kind != TypeKind::Integer)
    return fail("a loop does not count with an integer variable");

  CountedLoop Loop{.Whole = Whole,
                   .Body = S.Children[0],
                   .Counter = Stepped.Referenced,
                   .Does = Effect.of(Whole)};
  const Decl &Counter = P.Decls[Loop.Counter];
  bool IsMirrored = names(P, Test.Operands[1], Loop.Counter);
  Loop.Start = startIn(P, Outer.Children[0], Loop.Counter);
  Loop.Limit = Test.Operands[!IsMirrored];
  Loop.Test = IsMirrored ? mirrored(Test.Op) : Test.Op;
  Loop.Step = stepOf(P, Step, Loop.Counter);
  if (!Loop.Start || !Effect.of(Loop.Start).isPure() ||
      P.Exprs[Loop.Start].Ty.Kind != TypeKind::Integer)
    return fail(
        "the loop over `{}` does not just give it an integer to start from",
        Counter.Name);
  if (!Loop.Step)
    return fail("the step of `{}` is no written number", Counter.Name);
  const Type &Limit = P.Exprs[Loop.Limit].Ty;
  if (!names(P, Test.Operands[IsMirrored], Loop.Counter) ||
      Limit.Kind != TypeKind::Integer || !approachesLimit(Loop))
    return fail("`{}` is not compared with an integer that it approaches",
                Counter.Name);

  bool IsUnsignedTest = !Counter.Ty.IsSigned ||
                        (!Limit.IsSigned && Limit.Bits >= Counter.Ty.Bits);
  if (Counter.Ty.Bits < 32 ||
      (IsUnsignedTest &&
       (Loop.Step < -1 || Loop.Test == Operator::GreaterEqual)))
    return fail("`{}` could wrap around", Counter.Name);
  Effects Body = Effect.of(Loop.Body);
  if (Body.Written.Named.contains(Loop.Counter) ||
      (Effect.escapes(Loop.Counter) &&
       (!Body.Unknown.empty() || Body.Written.Indirect.contains(Format::None))))
    return fail("the loop's body may change `{}`", Counter.Name);
  if (Loop.Does.Jumps)
    return fail("the loop over `{}` can be left or entered by a jump",
                Counter.Name);
  if (Body.Jumps) {
    // Only a `continue` leaves the body for the next trip.
    std::vector<Id<Stmt>> Open = {Loop.Body};
    while (!Open.empty()) {
      const Stmt &Next = P.Stmts[Open.back()];
      Open.pop_back();
      if (Next.Kind == StmtKind::Break)
        return fail("the loop over `{}` can end early", Counter.Name);
      if (!llvm::is_contained(
              {StmtKind::Loop, StmtKind::DoLoop, StmtKind::Switch}, Next.Kind))
        llvm::append_range(Open, Next.Children);
    }
  }
  if (!Effect.isInvariant(Loop.Limit, Loop.Does))
    return fail("the limit of `{}` may change while the loop runs",
                Counter.Name);
  return Loop;
}

} // namespace amp
