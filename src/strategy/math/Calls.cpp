#include "Calls.h"
#include "amp/strategy/math/Functions.h"

#include <cmath>

namespace amp::math {
namespace {

constexpr double LargestProduct = 31;

bool isDivisor(const Code &C, Id<Expr> Node) {
  Id<Expr> User = C.userOf(Node);
  if (!User)
    return false;
  const Expr &E = C.P.Exprs[User];
  return E.Op == Operator::Divide && C.operand(User, 1) == Node &&
         E.Computed == C.P.Exprs[Node].Computed &&
         llvm::expectedToOptional(C.operatorOf(User));
}

Expected<std::string> nameFor(const Code &C, const MathCall &Call, Fits Fitted,
                              bool NotesMisses) {
  Format Real = C.P.Exprs[Call.Node].Computed;
  if (Call.Kind == CallKind::Fitted)
    return AMP_TRY(Fitted(Call)) + (NotesMisses ? "_lane" : "");
  if (Call.Name == "fabs" || Call.Name == "copysign")
    return "__builtin_" + mathNameIn(Call.Name, Real);
  if (Call.Kind == CallKind::Other)
    return fail("it calls `{}`, which has no form that vectorises", Call.Name);
  return fmt::format("amp_{}_{}", Call.Name, keywordOf(Real));
}

} // namespace

std::optional<MathCall> mathCallAt(const Code &C, Id<Expr> Node) {
  const Program &P = C.P;
  const Expr &E = P.Exprs[Node];
  if (P.roleOf(E) != Role::Math || !isFloatOrDouble(E.Computed) ||
      !P.Functions[E.Callee].Definitions.empty())
    return std::nullopt;
  llvm::StringRef Called = P.Functions[E.Callee].Name;
  Called.consume_front("std::");
  Called.consume_front("__builtin_");
  MathCall Call{Node, CallKind::Other, mathNameIn(Called, Format::Double)};
  for (size_t Position : llvm::seq(E.Operands.size()))
    Call.Arguments.push_back(C.operand(Node, Position));
  if (llvm::all_of(Call.Arguments,
                   [&](Id<Expr> Each) { return P.Exprs[Each].Constant; }))
    return std::nullopt;

  if (Call.Name == "abs")
    Call.Name = "fabs";
  if (llvm::is_contained({"fabs", "copysign", "min", "max", "fmin", "fmax"},
                         llvm::StringRef(Call.Name)))
    Call.Kind = CallKind::Simple;
  else if (canFit(Call.Name))
    Call.Kind = CallKind::Fitted;
  if (Call.Name == "sqrt" && isDivisor(C, Node))
    Call.Name = "rsqrt";
  if (Call.Name == "pow" && C.isWrittenNumber(Call.Arguments[1])) {
    double Exponent = *P.Exprs[Call.Arguments[1]].Constant;
    if (Exponent == std::floor(Exponent) && Exponent >= 1 &&
        Exponent <= LargestProduct)
      Call.Kind = CallKind::Product;
    if (Call.Kind == CallKind::Product || isSimpleExponent(Exponent))
      Call = {Node, Call.Kind, "power", {Call.Arguments[0]}, Exponent};
  }
  return Call;
}

Expected<std::vector<Rewrite>> rewritesFor(const Code &C, const MathCall &Call,
                                           Fits Fitted,
                                           const std::string &Misses) {
  const Expr &E = C.P.Exprs[Call.Node];
  std::vector<Piece> Pieces = {
      AMP_TRY(nameFor(C, Call, Fitted, !Misses.empty())) + '('};
  for (Id<Expr> Each : Call.Arguments) {
    if (Pieces.size() > 1)
      Pieces.emplace_back(", ");
    Span Argument = AMP_TRY(C.spanOf(Each, E.Whole));
    // A macro can stand for more than the argument that it is quoted for.
    if (Argument == E.Whole)
      return fail("a macro spells both the call and its argument");
    Pieces.emplace_back(Argument);
  }
  if (Call.Kind == CallKind::Product)
    Pieces.emplace_back(fmt::format(", {}", Call.Exponent));
  else if (Call.Kind == CallKind::Fitted && !Misses.empty())
    Pieces.emplace_back(", " + Misses);
  Pieces.emplace_back(")");
  if (Call.Name != "rsqrt")
    return std::vector{C.replacing(Call.Node, Pieces)};

  Id<Expr> Quotient = C.userOf(Call.Node);
  if (Id<Expr> Top = C.operand(Quotient, 0);
      C.isWrittenNumber(Top) && C.P.Exprs[Top].Constant == 1)
    return std::vector{C.replacing(Quotient, Pieces)};
  Span Slash = AMP_TRY(C.operatorOf(Quotient));
  return std::vector<Rewrite>{
      {between(Slash, Slash.Begin, Slash.Begin + 1), {"*"}},
      C.replacing(Call.Node, Pieces)};
}

} // namespace amp::math
