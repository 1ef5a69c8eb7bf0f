#include "Body.h"
#include "Scanner.h"

namespace amp::math {
namespace {

/// `for (Variable : Range)`, where the elements lie side by side.
Expected<Body> rangeBodyOf(const Code &C, Id<Stmt> Loop) {
  const Program &P = C.P;
  const Stmt &S = P.Stmts[P.Stmts[Loop].Children.back()];
  Id<Expr> Element = C.operand(S.Step, 0);
  const Expr &E = P.Exprs[Element];
  const Decl &Variable = P.Decls[P.Exprs[S.Step].Referenced];
  if (P.Stmts[Loop].Children.size() > 1 || E.Kind != ExprKind::Dereference ||
      (E.Text.empty() && P.Exprs[E.Operands[0]].Ty.Kind != TypeKind::Array))
    return fail("its range is no plain array or vector");
  // The model has no node for a copy constructor or a conversion here.
  bool IsNumber = E.Ty.isReal() || E.Ty.Bits >= 16;
  if (Variable.Ty.Kind != E.Ty.Kind || Variable.Ty.Struct != E.Ty.Struct ||
      E.Ty.IsVolatile || !(IsNumber || Variable.IsReference))
    return fail("it copies or converts elements that are no plain numbers");
  Body Found{{.Whole = Loop, .Body = S.Children[0]}, Terms(P), Element};
  Found.Loop.Does = C.Effect.of(Found.Loop.Body);
  Found.Loop.Does.Written.Named.insert(P.Exprs[S.Step].Referenced);
  for (StmtKind Jump : {StmtKind::Break, StmtKind::Return, StmtKind::Goto})
    if (holds(P, Found.Loop.Body, Jump))
      return fail("it can end early");
  return Found;
}

} // namespace

bool Access::movesWith(Id<Term> Counter) const {
  return !IsLinear || llvm::any_of(Subscripts, [&](const Sum &Each) {
    return Each.coefficientOf(Counter) != 0;
  });
}

bool Access::isContiguousIn(Id<Term> Counter) const {
  return IsLinear && !Subscripts.empty() &&
         std::abs(Subscripts[0].coefficientOf(Counter).number().value_or(0)) ==
             1 &&
         llvm::all_of(llvm::drop_begin(Subscripts), [&](const Sum &Each) {
           return Each.coefficientOf(Counter) == 0;
         });
}

bool Body::varies(const Sum &Value) const {
  return Symbols.holds(
             Value,
             [&](Id<Term> Each) {
               const Term &T = Symbols[Each];
               return T.Kind == TermKind::Counter ||
                      T.Kind == TermKind::Unknown ||
                      (T.Kind == TermKind::Variable &&
                       (Declared.contains(T.Referenced) ||
                        (!T.Ty.isReal() &&
                         Loop.Does.Written.Named.contains(T.Referenced))));
             }) ||
         llvm::any_of(llvm::make_first_range(Value.Parts),
                      [&](const Sum::Product &Factors) {
                        // An index that is made from a real follows the stores.
                        return llvm::any_of(Factors, [&](Id<Term> Each) {
                          return llvm::any_of(
                              Symbols[Each].Operands, [&](const Sum &Operand) {
                                return Symbols.holds(
                                    Operand, [&](Id<Term> Part) {
                                      return Symbols[Part].Ty.isReal();
                                    });
                              });
                        });
                      });
}

const Access *Body::accessAt(Id<Expr> Mention) const {
  auto Found = llvm::find_if(Accesses, [&](const Access &Each) {
    return llvm::is_contained(Each.Mentions, Mention);
  });
  return Found == Accesses.end() ? nullptr : &*Found;
}

Expected<Body> bodyOf(const Code &C, Id<Stmt> Loop) {
  Id<Expr> Step = C.P.Stmts[C.P.Stmts[Loop].Children.back()].Step;
  Body Found =
      Step && C.P.Exprs[Step].Kind == ExprKind::Bind
          ? AMP_TRY(rangeBodyOf(C, Loop))
          : Body{AMP_TRY(countedLoopOf(C.P, C.Effect, Loop)), Terms(C.P)};
  AMP_CHECK(scanTrip(C, Found));
  return Found;
}

llvm::SmallVector<Id<Stmt>> statementsOf(const Program &P, Id<Stmt> Whole) {
  const Stmt &S = P.Stmts[Whole];
  bool HasBraces = S.Kind == StmtKind::Block && S.Whole &&
                   P.textOf(S.Whole).starts_with('{');
  if (!HasBraces)
    return {Whole};
  return {S.Children.begin(), S.Children.end()};
}

} // namespace amp::math
