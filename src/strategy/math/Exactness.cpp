#include "Exactness.h"

#include <llvm/Support/Regex.h>

namespace amp::math {
namespace {

bool roundsToWhole(const Function &Called) {
  static const llvm::Regex Names(
      "^(std::|__builtin_)?(floor|ceil|trunc|l?l?round|l?l?rint|nearbyint|"
      "fmod|modf|remainder)[fl]?$");
  return Names.match(Called.Name);
}

bool isWhole(const Code &C, Id<Expr> Node) {
  const Expr &E = C.P.Exprs[Node];
  return E.Ty.Kind == TypeKind::Integer ||
         (E.Kind == ExprKind::Cast && isWhole(C, E.Operands[0]));
}

struct Flow {
  const Code &C;
  bool CountsOrder;
  /// The variables that it has gone through.
  std::set<Id<Decl>> Holders;

  bool isExactTest(const Expr &Test) const {
    // A variable is tested against 0 to guard a division, and zeros stay zeros.
    bool GuardsZero =
        !Holders.empty() && llvm::any_of(Test.Operands, [&](Id<Expr> Each) {
          return C.P.Exprs[Each].Constant == 0;
        });
    return !GuardsZero && (CountsOrder || Test.Op == Operator::Equal ||
                           Test.Op == Operator::NotEqual);
  }

  bool decidesLater(const Expr &Store) {
    const Expr &Target =
        Store.Kind == ExprKind::Bind ? Store : C.P.Exprs[Store.Operands[0]];
    return Target.Referenced && Target.Kind != ExprKind::Member &&
           Store.Ty.isReal() && !isAdditive(Store) &&
           Holders.insert(Target.Referenced).second &&
           llvm::any_of(C.Readers[Target.Referenced],
                        [&](Id<Expr> Each) { return decides(Each); });
  }

  bool decides(Id<Expr> Node) {
    Id<Expr> User = C.userOf(Node);
    if (!User)
      return false;
    const Expr &E = C.P.Exprs[User];
    if (E.Kind == ExprKind::Call)
      return roundsToWhole(C.P.Functions[E.Callee]) ||
             (C.P.roleOf(E) == Role::Math && decides(User));
    if (E.isComparison())
      return isExactTest(E);
    if (E.Ty.Kind == TypeKind::Integer)
      return E.Ty.Bits > 1 || Holders.empty();
    return (E.Kind != ExprKind::Assign && decides(User)) ||
           ((E.Kind == ExprKind::Assign || E.Kind == ExprKind::Bind) &&
            decidesLater(E));
  }
};

} // namespace

bool decidesExactly(const Code &C, Id<Expr> Node, bool SawWholeOperands) {
  return Flow{C, SawWholeOperands || isWhole(C, C.operand(Node, 0))}.decides(
      Node);
}

} // namespace amp::math
