// What selection needs to know of an operation's operands.
#include "Covers.h"

#include <llvm/ADT/StringExtras.h>

namespace amp::operators {
namespace {

bool isOurs(const Type &Ty) {
  return Ty.isReal() ? Ty.Real != Format::Wider : Ty.Bits > 0 && Ty.Bits <= 64;
}

std::string withoutSpaces(std::string_view Text) {
  std::string Dense(Text);
  std::erase_if(Dense, [](char C) { return llvm::isSpace(C) || C == '\\'; });
  return Dense;
}

} // namespace

std::optional<Use> Covers::conversion(const Type &From, const Type &To) const {
  if (!isOurs(From) || !isOurs(To) || From.Real == To.Real)
    return {};
  if (From.isReal() && To.isReal())
    return Use{Op::FromOther, To.Real};
  if (To.Bits == 1)
    return Use{Op::NotEqual, From.Real};
  const Type &Integer = From.isReal() ? To : From;
  bool IsSigned = Integer.IsSigned || Integer.Bits < 32;
  if (From.isReal())
    return Use{Integer.Bits > 32 ? (IsSigned ? Op::ToInt64 : Op::ToUInt64)
                                 : (IsSigned ? Op::ToInt32 : Op::ToUInt32),
               From.Real};
  return Use{Integer.Bits > 32 ? (IsSigned ? Op::FromInt64 : Op::FromUInt64)
                               : (IsSigned ? Op::FromInt32 : Op::FromUInt32),
             To.Real};
}

/// Its own type, unless its operator works in a narrower one.
Type Covers::deliveredBy(Id<Expr> Node) {
  const Expr &E = P.Exprs[Node];
  return E.Ty.isReal() && E.Kind != ExprKind::Assign && of(Node)
             ? realType(of(Node)->Does.Real)
             : E.Ty;
}

std::optional<Use> Covers::conversionOf(Id<Expr> Node) {
  const Expr &E = P.Exprs[Node];
  std::optional<Type> To = Code.demandOn(Node);
  if (!To || E.Kind == ExprKind::Opaque || Code.isConstant(Node))
    return {};
  Type From = deliveredBy(Node);
  // The compiler would have done all of `(float)fabs(x)` in float.
  if (E.Kind == ExprKind::Call && !of(Node) && From.isReal() && To->isReal() &&
      isCorrectlyRounded(lastNameOf(P.Functions[E.Callee].Name)))
    return {};
  return conversion(From, *To);
}

Argument Covers::argument(Id<Expr> Node, const Span &Text, Format Real) {
  const Expr &E = P.Exprs[Node];
  // The call would convert it as well, only more slowly.
  if (E.Kind == ExprKind::Opaque || Code.isConstant(Node) ||
      !Code.isUntouched(Text))
    return {Node, Text};
  return {Node, Text, conversion(deliveredBy(Node), realType(Real))};
}

/// The value of a constant, if the format holds it.
std::optional<double> Covers::numberIn(const Argument &Given,
                                       Format Real) const {
  if (!Given.Node || !Code.isConstant(Given.Node) ||
      !Code.isUntouched(Given.Text))
    return {};
  Range Value = converted(Code.Proven.of(Given.Node), realType(Real));
  if (!Value.isFinite() || Value.Min != Value.Max)
    return {};
  return Value.Min;
}

/// Whether a constant has no name behind which it could change.
bool Covers::isSpelledOut(const Argument &Given) const {
  bool Spelled = true;
  walk(P, Given.Node, [&](Id<Expr> Part) {
    const Expr &E = P.Exprs[Part];
    if (E.Operands.empty())
      Spelled &= E.Kind == ExprKind::Literal && !E.IsLimit && E.Token &&
                 Given.Text.contains(E.Token);
    return Spelled;
  });
  return Spelled;
}

bool Covers::areSame(const Argument &A, const Argument &B) const {
  return A.Node && B.Node && isSameValue(P, A.Node, B.Node) &&
         Code.isUntouched(A.Text) && Code.isUntouched(B.Text) &&
         withoutSpaces(P.textOf(A.Text)) == withoutSpaces(P.textOf(B.Text));
}

bool Covers::isNonNegative(const Argument &Given) const {
  return !Given.IsNegated &&
         (!Given.Node || Code.Proven.of(Given.Node).isNonNegative());
}

/// Compilers evaluate arguments in another order than operands.
bool Covers::isOrderFree(const Cover &Made) const {
  std::vector<Effects> All;
  for (const Argument &Each : Made.Arguments)
    if (Each.Node && !P.Exprs[Each.Node].IsWritten)
      All.push_back(Code.Effect.of(Each.Node));
  for (const Effects &One : All)
    for (const Effects &Other : All)
      if (&One != &Other &&
          (One.Written.meets(Other.Read) || One.Written.meets(Other.Written) ||
           (!One.Unknown.empty() && !Other.Unknown.empty())))
        return false;
  return true;
}

/// One operation on floats, done in double and rounded to float, gives the bits
/// that it gives in float.
Format Covers::formatOf(Id<Expr> Node) const {
  const Expr &E = P.Exprs[Node];
  std::optional<Type> To =
      E.Kind == ExprKind::Assign ? E.Ty : Code.demandOn(Node);
  bool Narrows = E.Computed == Format::Double &&
                 freedomOf(Node) == Freedom::Full &&
                 (E.isComparison() || (To && To->Real == Format::Float));
  for (Id<Expr> Operand : E.Operands) {
    Argument Given{Operand, textOf(P, Operand)};
    Narrows = Narrows && (P.Exprs[Operand].Ty.Real == Format::Float ||
                          (numberIn(Given, Format::Float) &&
                           isSpelledOut(Given) && !E.LeftInMacro));
  }
  return Narrows ? Format::Float : E.Computed;
}

unsigned Covers::costOf(const Argument &Given) {
  auto Instructions = [](const Use &Each) {
    return operators::costOf(Each.Which, Each.binary()).Instructions;
  };
  return Given.IsNegated +
         (Given.Conversion ? Instructions(*Given.Conversion) : 0) +
         (Given.Node && of(Given.Node) ? of(Given.Node)->Cost : 0);
}

void Covers::price(Cover &Made) {
  Made.Cost =
      operators::costOf(Made.Does.Which, Made.Does.binary()).Instructions;
  for (const Argument &Each : Made.Arguments)
    if (!Each.Node || !P.Exprs[Each.Node].IsWritten)
      Made.Cost += costOf(Each);
}

} // namespace amp::operators
