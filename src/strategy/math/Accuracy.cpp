// Rewrites that keep digits, in the format that the code has.
//
//   log(1 + x)      ->  log1p(x)       sqrt(a * a + b * b)  ->  hypot(a, b)
//   exp(x) - 1      ->  expm1(x)       a * b - c            ->  fma(a, b, -c)
//   sum += x        ->  sum = amp_compensated_double(sum, x, &amp_sum_lost)
#include "Pragmas.h"
#include "Rewrites.h"
#include "amp/analysis/Ranges.h"

namespace amp::math {
namespace {

struct Argument {
  Id<Expr> Node;
  bool IsNegated = false;
};

class Mender {
public:
  Mender(const Code &C, Id<Expr> Node)
      : C(C), P(C.P), Node(Node), E(P.Exprs[Node]) {}

  Expected<Change> run() const;
  Expected<std::vector<Piece>> call(const std::string &Name,
                                    llvm::ArrayRef<Argument> Given) const;

private:
  bool isOne(Id<Expr> Part) const {
    return C.isWrittenNumber(Part) && P.Exprs[Part].Constant == 1;
  }
  bool is(Id<Expr> Part, Operator Op) const {
    const Expr &Of = P.Exprs[Part];
    return Of.Kind == ExprKind::Binary && Of.Op == Op &&
           isFloatOrDouble(Of.Computed) && Of.Computed <= E.Computed &&
           !Of.Constant;
  }
  /// The argument, if it calls that function.
  Id<Expr> argumentOf(Id<Expr> Part, std::string_view Name) const {
    std::optional<MathCall> Call = mathCallAt(C, Part);
    return Call && (Call->Name == Name ||
                    (Name == "sqrt" && Call->Name == "rsqrt"))
               ? Call->Arguments[0]
               : Id<Expr>();
  }
  Id<Expr> squared(Id<Expr> Part) const {
    return is(Part, Operator::Multiply) &&
                   isSameValue(P, C.operand(Part, 0), C.operand(Part, 1))
               ? C.operand(Part, 0)
               : Id<Expr>();
  }
  Expected<Change> with(const std::string &Name, llvm::ArrayRef<Argument> Given,
                        bool IsNegated = false) const;

  const Code &C;
  const Program &P;
  Id<Expr> Node;
  const Expr &E;
};

Expected<std::vector<Piece>>
Mender::call(const std::string &Name, llvm::ArrayRef<Argument> Given) const {
  std::vector<Piece> Pieces = {Name + '('};
  for (auto [Part, IsNegated] : Given) {
    Span Text = AMP_TRY(C.spanOf(Part, E.Whole));
    if (Text == E.Whole ||
        (IsNegated && !P.Exprs[Part].Ty.isReal() && !P.Exprs[Part].Ty.IsSigned))
      return fail("a part of it cannot be quoted");
    if (Pieces.size() > 1)
      Pieces.emplace_back(", ");
    if (!IsNegated) {
      Pieces.emplace_back(Text);
      continue;
    }
    Pieces.emplace_back(P.textOf(Text).starts_with('-') ? "- " : "-");
    llvm::append_range(Pieces, AMP_TRY(C.factor(Part, E.Whole)));
  }
  return Pieces;
}

Expected<Change> Mender::with(const std::string &Name,
                              llvm::ArrayRef<Argument> Given,
                              bool IsNegated) const {
  bool IsOurs = Name == "two_products";
  std::string Spelled =
      IsOurs ? fmt::format("amp_{}_{}", Name, keywordOf(E.Computed))
             : mathNameIn(Name == "fma" ? "__builtin_fma" : Name, E.Computed);
  std::vector<Piece> Pieces =
      AMP_TRY(call((IsNegated ? "-" : "") + Spelled, Given));
  Pieces.emplace_back(")");
  Change Made{.Rewrites = {C.replacing(Node, Pieces)},
              .Summary = fmt::format("uses `{}`", IsOurs ? "fma" : Name)};
  if (IsOurs)
    Made.Users = {E.Whole};
  return Made;
}

Expected<Change> Mender::run() const {
  if (Id<Expr> Of = argumentOf(Node, "log");
      Of && (is(Of, Operator::Add) || is(Of, Operator::Subtract))) {
    if (isOne(C.operand(Of, 0)))
      return with("log1p", {{C.operand(Of, 1), is(Of, Operator::Subtract)}});
    if (isOne(C.operand(Of, 1)) && is(Of, Operator::Add))
      return with("log1p", {{C.operand(Of, 0)}});
  }
  if (Id<Expr> Of = argumentOf(Node, "sqrt"); Of && is(Of, Operator::Add) &&
                                              squared(C.operand(Of, 0)) &&
                                              squared(C.operand(Of, 1)))
    return with("hypot",
                {{squared(C.operand(Of, 0))}, {squared(C.operand(Of, 1))}});
  bool Subtracts = is(Node, Operator::Subtract);
  if (!Subtracts && !is(Node, Operator::Add))
    return fail("no function computes it better");
  Id<Expr> Left = C.operand(Node, 0), Right = C.operand(Node, 1);
  if (Subtracts && isOne(Right) && argumentOf(Left, "exp"))
    return with("expm1", {{argumentOf(Left, "exp")}});
  if (Subtracts && isOne(Left) && argumentOf(Right, "exp"))
    return with("expm1", {{argumentOf(Right, "exp")}}, true);
  if (is(Left, Operator::Multiply) && is(Right, Operator::Multiply))
    return with("two_products", {{C.operand(Left, 0)},
                                 {C.operand(Left, 1)},
                                 {C.operand(Right, 0), Subtracts},
                                 {C.operand(Right, 1)}});
  if (is(Left, Operator::Multiply))
    return with(
        "fma",
        {{C.operand(Left, 0)}, {C.operand(Left, 1)}, {Right, Subtracts}});
  if (is(Right, Operator::Multiply))
    return with(
        "fma",
        {{C.operand(Right, 0), Subtracts}, {C.operand(Right, 1)}, {Left}});
  return fail("no function computes it better");
}

/// What `sum += x` or `sum = sum + x` adds to a variable.
std::optional<Argument> termOf(const Code &C, Id<Expr> Store) {
  const Program &P = C.P;
  const Expr &E = P.Exprs[Store];
  if (E.Kind != ExprKind::Assign || E.Operands.size() != 2 || C.userOf(Store) ||
      P.Exprs[E.Operands[0]].Kind != ExprKind::Variable)
    return std::nullopt;
  Id<Expr> Sum = E.Op == Operator::None ? C.operand(Store, 1) : Store;
  if (!isAdditive(P.Exprs[Sum]) || P.Exprs[Sum].Operands.size() != 2 ||
      (Sum != Store && !isSameValue(P, C.operand(Sum, 0), E.Operands[0])))
    return std::nullopt;
  return Argument{C.operand(Sum, 1), P.Exprs[Sum].Op == Operator::Subtract};
}

/// The outermost loop in which nothing but sums changes the variable.
Id<Stmt> loopOfSum(const Code &C, Id<Expr> Store, Id<Decl> Variable) {
  const Program &P = C.P;
  Id<Stmt> Each, Found;
  for (const Definition &Defined :
       P.Functions[P.Exprs[Store].Owner].Definitions)
    forEachStmt(C.P, Defined.Body, [&](Id<Stmt> Node) {
      Each = P.Stmts[Node].Value == Store ? Node : Each;
    });
  for (; Each && P.Stmts[Each].Directive.empty();
       Each = C.Effect.parentOf(Each)) {
    if (!isLoop(P, Each))
      continue;
    const Span &Whole = P.Stmts[Each].Whole;
    if (!Whole || Whole.contains(P.Decls[Variable].Where) ||
        llvm::errorToBool(C.checkUnclaimed(Each)) ||
        llvm::errorToBool(checkUnbound(C, Each)) ||
        llvm::any_of(C.Links.Stores[Variable], [&](Id<Expr> Other) {
          return Whole.contains(P.Exprs[Other].At) && !termOf(C, Other);
        }))
      break;
    Found = Each;
  }
  return Found;
}

} // namespace

Expected<Change> mended(const Code &C, Id<Expr> Node) {
  if (!isFloatOrDouble(C.P.Exprs[Node].Computed) || !C.Effect.of(Node).isPure())
    return fail("it is no pure float or double");
  return Mender(C, Node).run();
}

Expected<Change> compensated(const Code &C, Id<Expr> Store) {
  const Program &P = C.P;
  const Expr &E = P.Exprs[Store];
  std::optional<Argument> Term = termOf(C, Store);
  if (!Term || !E.Ty.isReal() || !isFloatOrDouble(E.Ty.Real) ||
      C.Effect.escapes(P.Exprs[E.Operands[0]].Referenced))
    return fail("it is no sum in a local variable");
  const Decl &Sum = P.Decls[P.Exprs[E.Operands[0]].Referenced];
  Id<Stmt> Loop = loopOfSum(C, Store, P.Exprs[E.Operands[0]].Referenced);
  Span Extent = Loop ? extentOf(P, Loop) : Span();
  if (!holds(Extent, E.Whole) || P.isInMacroBody(Extent))
    return fail("no loop around it can hold its round-off");

  const char *Type = keywordOf(E.Ty.Real);
  std::string Lost = fmt::format("amp_{}_rest", Sum.Name),
              Indent(P.indentOf(Extent)), Tab = indentStepIn(P, Extent);
  std::vector<Piece> Pieces = AMP_TRY(Mender(C, Store).call(
      fmt::format(" = amp_compensated_{}", Type), {{E.Operands[0]}, *Term}));
  Pieces.insert(Pieces.begin(), P.Exprs[E.Operands[0]].Whole);
  Pieces.emplace_back(", &" + Lost + ')');
  Change Made{.Rewrites = indented(P, Extent, Tab),
              .Users = {Extent},
              .Summary = fmt::format("compensates the sum in `{}`", Sum.Name)};
  Made.Rewrites.push_back(C.replacing(Store, Pieces));
  Made.Rewrites.push_back(
      {Extent,
       {fmt::format("{{\n{0}{1}{2} {3} = 0;\n{0}{1}", Indent, Tab, Type, Lost),
        Extent, '\n' + Indent + '}'}});
  return Made;
}

} // namespace amp::math
