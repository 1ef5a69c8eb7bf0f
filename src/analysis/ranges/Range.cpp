#include "amp/analysis/Range.h"

#include <fmt/format.h>
#include <llvm/ADT/APFloat.h>

using llvm::APFloat;
using llvm::RoundingMode;

namespace amp {
namespace {

constexpr double Infinity = Range::Infinity;
constexpr RoundingMode Down = RoundingMode::TowardNegative;
constexpr RoundingMode Up = RoundingMode::TowardPositive;
/// Up to here, a double holds every integer.
constexpr double ExactIntegers = 0x1p53;

Range normalised(Range R) {
  if (!R.hasNumbers())
    return {Infinity, -Infinity, R.MayBeNaN, false};
  return {R.Min + 0.0, R.Max + 0.0, R.MayBeNaN,
          R.MayBeNegativeZero && R.hasZero()};
}

Range integers(double Min, double Max) {
  return normalised({Min, Max, false, false});
}

double rounded(Operator Op, double A, double B, RoundingMode Mode) {
  APFloat Result(A), Other(B);
  if (Op == Operator::Add)
    Result.add(Other, Mode);
  else if (Op == Operator::Multiply)
    Result.multiply(Other, Mode);
  else
    Result.divide(Other, Mode);
  return Result.convertToDouble();
}

double roundedToFloat(double Value, RoundingMode Mode) {
  APFloat Result(Value);
  bool IsInexact = false;
  Result.convert(APFloat::IEEEsingle(), Mode, &IsInexact);
  return Result.convertToDouble();
}

/// The bounds of a sum, a product or a quotient, which lie at the corners.
Range corners(Operator Op, const Range &A, const Range &B) {
  Range Result = Range::none();
  if (!A.hasNumbers() || !B.hasNumbers())
    return Result;
  for (double X : {A.Min, A.Max})
    for (double Y : {B.Min, B.Max}) {
      double Low = rounded(Op, X, Y, Down), High = rounded(Op, X, Y, Up);
      // Beside a corner such as 0 * inf lie zeros; other corners give the rest.
      if (std::isnan(Low) && Op == Operator::Add)
        continue;
      Result.Min = std::min(Result.Min, std::isnan(Low) ? 0 : Low);
      Result.Max = std::max(Result.Max, std::isnan(High) ? 0 : High);
    }
  return normalised(Result);
}

Range negated(const Range &R, bool IsReal) {
  return normalised({-R.Max, -R.Min, R.MayBeNaN, IsReal});
}

Range appliedToReals(Operator Op, const Range &A, const Range &B) {
  if (Op == Operator::Subtract)
    return appliedToReals(Operator::Add, A, negated(B, true));
  Range Result = corners(Op, A, B);
  bool SignsMayDiffer =
      (!A.isNonNegative() && B.Max >= 0) || (!B.isNonNegative() && A.Max >= 0);
  if (Op == Operator::Add) {
    Result.MayBeNaN = (A.Max == Infinity && B.Min == -Infinity) ||
                      (B.Max == Infinity && A.Min == -Infinity);
    // Rounded downward, even `x - x` is -0.
    Result.MayBeNegativeZero = !A.isNonNegative() || !B.isNonNegative();
  } else if (Op == Operator::Multiply) {
    Result.MayBeNaN =
        (A.hasZero() && B.hasInfinity()) || (B.hasZero() && A.hasInfinity());
    Result.MayBeNegativeZero = SignsMayDiffer;
  } else if (Op == Operator::Divide) {
    if (B.hasZero() && !B.isNonNegative())
      Result = {};
    Result.MayBeNaN =
        (A.hasZero() && B.hasZero()) || (A.hasInfinity() && B.hasInfinity());
    Result.MayBeNegativeZero = SignsMayDiffer;
  } else {
    return {};
  }
  Result.MayBeNaN |= A.MayBeNaN || B.MayBeNaN;
  return normalised(Result);
}

Range quotient(const Range &A, const Range &B) {
  // Some processors divide by zero without a trap, and give 0 or -1.
  if (B.hasZero())
    return {};
  Range Result = corners(Operator::Divide, A, B);
  return integers(std::trunc(Result.Min), std::trunc(Result.Max));
}

Range shifted(Operator Op, const Range &A, const Range &B, const Type &In) {
  if (B.Min < 0 || B.Max >= In.Bits)
    return {};
  int Sign = Op == Operator::ShiftLeft ? 1 : -1;
  double First = std::ldexp(1, Sign * static_cast<int>(B.Min));
  double Last = std::ldexp(1, Sign * static_cast<int>(B.Max));
  Range Result =
      corners(Operator::Multiply, A,
              integers(std::min(First, Last), std::max(First, Last)));
  return integers(std::floor(Result.Min), std::floor(Result.Max));
}

/// Without regard to the width of the type.
Range appliedToIntegers(Operator Op, const Range &A, const Range &B,
                        const Type &In) {
  switch (Op) {
  case Operator::Add:
  case Operator::Multiply:
    return corners(Op, A, B);
  case Operator::Subtract:
    return corners(Operator::Add, A, negated(B, false));
  case Operator::Divide:
    return quotient(A, B);
  case Operator::Remainder: {
    double Most =
        B.hasZero() ? Infinity : rounded(Operator::Add, B.magnitude(), -1, Up);
    return integers(std::clamp(A.Min, -Most, 0.0),
                    std::clamp(A.Max, 0.0, Most));
  }
  case Operator::ShiftLeft:
  case Operator::ShiftRight:
    return shifted(Op, A, B, In);
  case Operator::BitAnd:
    if (A.Min < 0 && B.Min < 0)
      return {};
    return integers(0, std::min(A.Min < 0 ? Infinity : A.Max,
                                B.Min < 0 ? Infinity : B.Max));
  case Operator::BitOr:
  case Operator::BitXor: {
    if (A.Min < 0 || B.Min < 0)
      return {};
    int Bits = 0;
    std::frexp(std::max(A.Max, B.Max), &Bits);
    return integers(0, rounded(Operator::Add, std::ldexp(1, Bits), -1, Up));
  }
  default:
    return {};
  }
}

/// The nearest value of the type beyond the bound, or else the bound.
double beyond(double Bound, double Toward, const Type &In) {
  if (!In.isReal())
    return std::abs(Bound) < ExactIntegers ? Bound + (Toward > 0 ? 1 : -1)
                                           : Bound;
  if (In.Real == Format::Wider)
    return Bound;
  double Next = std::nextafter(Bound, Toward);
  return In.Real == Format::Float ? roundedToFloat(Next, Toward > 0 ? Up : Down)
                                  : Next;
}

Operator oppositeOf(Operator Comparison) {
  switch (Comparison) {
  case Operator::Less:
    return Operator::GreaterEqual;
  case Operator::LessEqual:
    return Operator::Greater;
  case Operator::Greater:
    return Operator::LessEqual;
  case Operator::GreaterEqual:
    return Operator::Less;
  case Operator::Equal:
    return Operator::NotEqual;
  default:
    return Operator::Equal;
  }
}

} // namespace

Range Range::between(double Min, double Max) {
  return normalised({Min, Max, false, true});
}

Range Range::exactly(double Value) {
  return normalised({Value, Value, std::isnan(Value), std::signbit(Value)});
}

Range Range::of(const Type &Ty) {
  if (Ty.Kind != TypeKind::Integer || !Ty.Bits)
    return {};
  double End = std::ldexp(1, Ty.Bits - Ty.IsSigned);
  return integers(Ty.IsSigned ? -End : 0, End - 1);
}

bool Range::contains(double Value) const { return contains(exactly(Value)); }

bool Range::contains(const Range &Inner) const {
  return join(*this, Inner) == *this;
}

std::string Range::str() const {
  if (!hasNumbers())
    return MayBeNaN ? "nan" : "none";
  return fmt::format("[{}, {}]{}{}", Min, Max, MayBeNegativeZero ? " -0" : "",
                     MayBeNaN ? " nan" : "");
}

Range join(const Range &A, const Range &B) {
  return {std::min(A.Min, B.Min), std::max(A.Max, B.Max),
          A.MayBeNaN || B.MayBeNaN, A.MayBeNegativeZero || B.MayBeNegativeZero};
}

Range meet(const Range &A, const Range &B) {
  return normalised({std::max(A.Min, B.Min), std::min(A.Max, B.Max),
                     A.MayBeNaN && B.MayBeNaN,
                     A.MayBeNegativeZero && B.MayBeNegativeZero});
}

Type commonType(const Type &A, const Type &B) {
  if (A.isReal() || B.isReal())
    return realType(std::max(A.Real, B.Real));
  constexpr uint8_t IntBits = 32;
  uint8_t Bits = std::max({A.Bits, B.Bits, IntBits});
  return {.Kind = TypeKind::Integer,
          .Bits = Bits,
          .IsSigned =
              (A.IsSigned || A.Bits < Bits) && (B.IsSigned || B.Bits < Bits)};
}

Range converted(const Range &Value, const Type &To) {
  if (Value.isEmpty() || (To.isReal() && To.Real != Format::Float))
    return Value;
  if (To.isReal())
    return !Value.hasNumbers()
               ? Value
               : normalised({roundedToFloat(Value.Min, Down),
                             roundedToFloat(Value.Max, Up), Value.MayBeNaN,
                             !Value.isNonNegative()});
  Range All = Range::of(To);
  if (Value.MayBeNaN || !isNumber(To) || !To.Bits)
    return All;
  if (To.Bits == 1)
    return integers(!Value.hasZero(), Value.magnitude() > 0);
  Range Whole = integers(std::trunc(Value.Min), std::trunc(Value.Max));
  bool Fits =
      Whole.Min >= All.Min && Whole.Max < std::ldexp(1, To.Bits - To.IsSigned);
  return Fits ? Whole : All;
}

Range applied(Operator Op, const Range &A, const Range &B, const Type &In) {
  if (Op == Operator::Negate)
    return converted(negated(A, In.isReal()), In);
  if (Op == Operator::Complement)
    return applied(Operator::Subtract, Range::exactly(-1), A, In);
  if (A.isEmpty() || B.isEmpty())
    return Range::none();
  if (In.isReal())
    return converted(appliedToReals(Op, A, B), In);
  if (!A.isFinite() || !B.isFinite())
    return Range::of(In);
  return converted(appliedToIntegers(Op, A, B, In), In);
}

Range absolute(const Range &Value) {
  return normalised({std::max({Value.Min, -Value.Max, 0.0}), Value.magnitude(),
                     Value.MayBeNaN, false});
}

Range squared(const Range &Value, const Type &In) {
  Range Size = absolute(Value);
  Range Result = applied(Operator::Multiply, Size, Size, In);
  Result.MayBeNaN = Value.MayBeNaN;
  return Result;
}

Range refined(const Range &A, Operator Comparison, const Range &B, bool Outcome,
              const Type &In) {
  Operator Holds = Outcome ? Comparison : oppositeOf(Comparison);
  bool AllowsNaN = (Comparison == Operator::NotEqual) == Outcome;
  if (AllowsNaN && B.MayBeNaN)
    return A;
  if (!B.hasNumbers())
    return Range::none();
  Range Allowed{.MayBeNaN = AllowsNaN};
  if (Holds == Operator::Less)
    Allowed.Max = beyond(B.Max, -Infinity, In);
  if (Holds == Operator::Greater)
    Allowed.Min = beyond(B.Min, Infinity, In);
  if (Holds == Operator::LessEqual || Holds == Operator::Equal)
    Allowed.Max = B.Max;
  if (Holds == Operator::GreaterEqual || Holds == Operator::Equal)
    Allowed.Min = B.Min;
  if (Holds == Operator::NotEqual && B.Min == B.Max) {
    if (A.Min == B.Min)
      Allowed.Min = beyond(B.Min, Infinity, In);
    if (A.Max == B.Max)
      Allowed.Max = beyond(B.Max, -Infinity, In);
  }
  return meet(A, Allowed);
}

} // namespace amp
