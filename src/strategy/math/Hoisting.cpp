#include "Hoisting.h"

namespace amp::math {

Expected<std::string> hoisted(const Code &C, const Body &Loop, Id<Expr> Node,
                              const std::map<Id<Decl>, std::string> &Counts) {
  const Program &P = C.P;
  if (Node == Loop.Element)
    return fmt::format("{}[{}]", RangeName,
                       Counts.empty() ? RangeCounter : Counts.begin()->second);
  Span Whole = AMP_TRY(C.spanOf(Node, P.Stmts[Loop.Loop.Whole].Whole));
  std::vector<Id<Expr>> Variables;
  walk(P, Node, [&](Id<Expr> Part) {
    if (P.Exprs[Part].Kind == ExprKind::Variable)
      Variables.push_back(Part);
    return true;
  });
  std::vector<Rewrite> Own;
  for (Id<Expr> Each : Variables) {
    Id<Decl> Named = P.Exprs[Each].Referenced;
    if (!Counts.contains(Named) && !Loop.Definitions.contains(Named)) {
      if (Loop.Declared.contains(Named))
        return fail("`{}` is not known before the loop", P.Decls[Named].Name);
      continue;
    }
    std::string Text =
        Counts.contains(Named)
            ? Counts.at(Named)
            : AMP_TRY(hoisted(C, Loop, Loop.Definitions.at(Named), Counts));
    Span Where = AMP_TRY(C.spanOf(Each, Whole));
    bool IsPlain =
        llvm::all_of(Text,
                     [](char Letter) {
                       return llvm::isAlnum(Letter) || Letter == '_';
                     }) ||
        (P.textOf(between(Where, Where.Begin - 1, Where.Begin)) == "[" &&
         P.textOf(between(Where, Where.End, Where.End + 1)) == "]");
    Own.push_back({Where, {IsPlain ? Text : '(' + Text + ')'}});
  }
  return C.Excerpt.textOf(Whole, Own);
}

bool isHarmless(const Code &C, const Body &Loop, Id<Expr> Node) {
  const Program &P = C.P;
  if (Node == Loop.Element)
    return true;
  bool Harmless = true;
  walk(P, Node, [&](Id<Expr> Part) {
    const Expr &E = P.Exprs[Part];
    bool IsOwnField = E.Kind == ExprKind::Member &&
                      P.Exprs[E.Operands[0]].Kind == ExprKind::Literal;
    bool Loads =
        Part != Node && E.IsRead && E.Kind != ExprKind::Variable && !IsOwnField;
    bool Divides = !E.Ty.isReal() &&
                   (E.Op == Operator::Divide || E.Op == Operator::Remainder);
    Harmless &= !Loads && !Divides &&
                (E.Kind != ExprKind::Call || P.roleOf(E) == Role::Math);
    if (auto Defined = Loop.Definitions.find(E.Referenced);
        E.Kind == ExprKind::Variable && Defined != Loop.Definitions.end())
      Harmless &= isHarmless(C, Loop, Defined->second) &&
                  (!P.Exprs[Defined->second].IsRead ||
                   P.Exprs[Defined->second].Kind == ExprKind::Variable);
    return Harmless;
  });
  return Harmless;
}

} // namespace amp::math
