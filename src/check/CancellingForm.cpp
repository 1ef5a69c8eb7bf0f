// amp-cancelling-form: formulas that lose their leading digits for arguments
// that are quite ordinary, and that have an equal form which does not.
//
//   exp(x) - 1   ->   expm1(x)          log(1 + x)   ->   log1p(x)
#include "Rule.h"

namespace amp::check {
namespace {

bool is(const Expr &E, Operator Op) {
  return E.Kind == ExprKind::Binary && E.Op == Op;
}

bool isSum(const Expr &E) {
  return is(E, Operator::Add) || is(E, Operator::Subtract);
}

/// In double, the textbook's variance and quadratic seldom lose enough.
bool isFloat(const Expr &E) { return E.Ty.Real == Format::Float; }

bool isOne(const Expr &E) { return E.Constant == 1.0; }

class Forms {
public:
  Forms(const Context &Code, Hits &Found) : Code(Code), Found(Found) {}

  void judge(Id<Expr> Node) {
    const Expr &E = Code[Node];
    if (Code.libmNameOf(E) == "log")
      judgeLogarithm(Node);
    if (!isSum(E) || !E.Ty.isReal())
      return;
    const Expr *Plus = &left(E), *Minus = &right(E);
    if (E.Op == Operator::Add) {
      if (Plus->Op != Operator::Negate)
        return;
      Minus = &left(*std::exchange(Plus, Minus));
    }
    if (isExpLessOne(*Plus, *Minus) || isExpLessOne(*Minus, *Plus))
      say(Node,
          "the difference of 'exp' and 1 cancels for arguments near 0; "
          "use 'expm1'",
          E.Op == Operator::Subtract ? withExpm1(E) : Fix());
    else if (isOne(*Plus) && varies(*Minus, "cos") && isDividedByItsAngle(Node))
      say(Node, "'1 - cos(x)' cancels for x near 0, and the division magnifies "
                "that; use 2 * sin(x / 2) * sin(x / 2)");
    else if (isRootNear(*Plus, *Minus) || isRootNear(*Minus, *Plus))
      say(Node, "the root cancels against the other term when the rest under "
                "it is small; multiply and divide by their sum");
    else if (isFloat(E) && isSumOfSquares(*Plus) && holdsSquare(*Minus))
      say(Node, "a sum of squares less a square cancels when the mean is large "
                "against the spread; subtract the mean before squaring");
  }

private:
  const Expr &left(const Expr &E) const { return Code[E.Operands[0]]; }
  const Expr &right(const Expr &E) const { return Code[E.Operands[1]]; }

  void say(Id<Expr> Node, const char *Text, Fix Mend = {}) {
    Found.push_back(
        {"amp-cancelling-form", Node, Code[Node].At, Text, std::move(Mend)});
  }

  /// Whether they are spelled alike, and have no effects.
  bool areAlike(const Expr &A, const Expr &B) const {
    if (A.Constant || B.Constant)
      return A.Constant == B.Constant;
    return A.Kind == B.Kind && A.Op == B.Op && A.Referenced == B.Referenced &&
           A.Callee == B.Callee && A.Kind != ExprKind::Assign &&
           A.Kind != ExprKind::Opaque &&
           (A.Kind != ExprKind::Call || Code.P.roleOf(A) != Role::Unknown) &&
           llvm::all_of_zip(A.Operands, B.Operands, [&](auto Own, auto Other) {
             return areAlike(Code[Own], Code[Other]);
           });
  }

  /// The value of a local that is set only once; else the node itself.
  const Expr &valueOf(const Expr &E) const {
    if (E.Kind != ExprKind::Variable ||
        Code.P.Decls[E.Referenced].Kind != DeclKind::Local)
      return E;
    const auto &Stores = Code.Links.Stores[E.Referenced];
    return Stores.size() == 1 && Code[Stores[0]].Op == Operator::None
               ? Code[valueStoredBy(Code[Stores[0]])]
               : E;
  }

  bool varies(const Expr &Call, std::string_view Name) const {
    return Code.libmNameOf(Call) == Name && !left(Call).Constant;
  }

  /// Null if it is no square.
  const Expr *baseOf(const Expr &Square) const {
    bool IsSquare =
        is(Square, Operator::Multiply)
            ? areAlike(left(Square), right(Square))
            : Code.libmNameOf(Square) == "pow" && right(Square).Constant == 2.0;
    return IsSquare ? &left(Square) : nullptr;
  }

  bool isExpLessOne(const Expr &Power, const Expr &One) const {
    return varies(Power, "exp") && isOne(One);
  }

  /// A window or a rotation needs `1 - cos(x)` only to an absolute error.
  bool isDividedByItsAngle(Id<Expr> Node) const {
    Id<Expr> Parent = Code.Links.Parent[Node];
    if (!Parent || !is(Code[Parent], Operator::Divide) ||
        Code[Parent].Operands[0] != Node || Code[Node].Op != Operator::Subtract)
      return false;
    bool HasAngle = false;
    walk(Code.P, Code[Parent].Operands[1], [&](Id<Expr> Part) {
      HasAngle |= areAlike(Code[Part], left(right(Code[Node])));
      return true;
    });
    return HasAngle;
  }

  /// Whether the first is the root of the second's square and something more.
  bool isRootNear(const Expr &Root, const Expr &Other) const {
    if (!varies(valueOf(Root), "sqrt"))
      return false;
    const Expr &Under = valueOf(left(valueOf(Root)));
    auto IsSquare = [&](const Expr &Part) {
      const Expr *Base = baseOf(Part);
      return (Base && areAlike(*Base, Other) &&
              (isFloat(Other) || Under.Op == Operator::Add)) ||
             (isOne(Part) && isOne(Other)) ||
             (varies(Other, "sqrt") && areAlike(Part, left(Other)));
    };
    return isSum(Under) &&
           (IsSquare(left(Under)) ||
            (Under.Op == Operator::Add && IsSquare(right(Under))));
  }

  /// Whether it is a variable that adds up squares, or that times a factor.
  bool isSumOfSquares(const Expr &E) const {
    if (is(E, Operator::Divide) || is(E, Operator::Multiply))
      return isSumOfSquares(left(E)) != isSumOfSquares(right(E)) &&
             (E.Op == Operator::Multiply || isSumOfSquares(left(E)));
    return E.Kind == ExprKind::Variable &&
           llvm::any_of(Code.Links.Stores[E.Referenced], [&](Id<Expr> Store) {
             Id<Expr> Term = valueStoredBy(Code[Store]);
             return Code[Store].Op == Operator::Add && Term &&
                    baseOf(Code[Term]);
           });
  }

  /// Whether it is the square of a sum or a mean, or that times a factor.
  bool holdsSquare(const Expr &E) const {
    if (const Expr *Base = baseOf(E))
      return isTotal(*Base);
    if (is(E, Operator::Divide))
      return holdsSquare(left(E));
    return is(E, Operator::Multiply) &&
           (holdsSquare(left(E)) || holdsSquare(right(E)) ||
            (is(left(E), Operator::Multiply) &&
             areAlike(right(left(E)), right(E)) && isTotal(right(E))));
  }

  bool isTotal(const Expr &E) const {
    const Expr &Value = valueOf(E);
    const Expr &Sum = is(Value, Operator::Divide) ? left(Value) : Value;
    return Sum.Kind == ExprKind::Variable &&
           llvm::any_of(Code.Links.Stores[Sum.Referenced], [&](Id<Expr> Store) {
             return Code[Store].Op == Operator::Add;
           });
  }

  /// Gives the call another name, and the text between two nodes a new one.
  Fix respell(const Expr &Call, const char *Name, const Expr &Sum,
              bool DropsLeft) const {
    const Span &First = left(Sum).Whole, &Second = right(Sum).Whole;
    // A token is frozen where the library is that of C89.
    if (!Call.Token || !First || !Second || Code.macroAround(Sum.At) ||
        Code.macroAround(Call.At) || Code.P.Frozen.contains(Call.Token) ||
        (Call.Text != Code.libmNameOf(Call) &&
         Call.Text != Code.libmNameOf(Call) + 'f'))
      return {};
    Fix Made{{{Call.Token.Begin, Call.Token.End,
               Name + std::string(Call.Text.ends_with('f') ? "f" : "")}}};
    if (!DropsLeft) {
      Made.Parts.push_back({First.End, Second.End, ""});
    } else if (Sum.Op == Operator::Add) {
      Made.Parts.push_back({First.Begin, Second.Begin, ""});
    } else if (right(Sum).IsParenthesised || right(Sum).Op == Operator::None) {
      Made.Parts.push_back({First.Begin, Second.Begin, "-"});
    } else {
      Made.Parts.push_back({First.Begin, Second.Begin, "-("});
      Made.Parts.push_back({Second.End, Second.End, ")"});
    }
    return Made;
  }

  Fix withExpm1(const Expr &Difference) const {
    bool DropsLeft = isOne(left(Difference));
    return respell(DropsLeft ? right(Difference) : left(Difference), "expm1",
                   Difference, DropsLeft);
  }

  void judgeLogarithm(Id<Expr> Node) {
    const Expr &Call = Code[Node], &Sum = left(Call);
    if (!isSum(Sum) || Sum.Constant)
      return;
    bool DropsLeft = isOne(left(Sum));
    if (!DropsLeft && !(Sum.Op == Operator::Add && isOne(right(Sum))))
      return;
    // A count is never small, and 1 + n is exact.
    const Expr &Rest = DropsLeft ? right(Sum) : left(Sum);
    if (Rest.Ty.isReal() &&
        (Rest.Kind != ExprKind::Cast || left(Rest).Ty.isReal()))
      say(Node,
          "adding 1 drops the digits of a small value before 'log' sees "
          "them; use 'log1p'",
          respell(Call, "log1p", Sum, DropsLeft));
  }

  const Context &Code;
  Hits &Found;
};

} // namespace

void findCancellingForms(const Context &Code, Hits &Found) {
  Forms Known(Code, Found);
  for (Id<Expr> Node : Code.P.Exprs.ids())
    Known.judge(Node);
}

} // namespace amp::check
