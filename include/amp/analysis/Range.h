// A set of numbers, and what C's operations make of such sets. Bounds are
// rounded outward, so they hold in every rounding mode, fused or not.
#pragma once

#include "amp/model/Program.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace amp {

/// By default, anything. The bounds are included, also if they are infinite.
struct Range {
  static constexpr double Infinity = std::numeric_limits<double>::infinity();

  double Min = -Infinity;
  double Max = Infinity;
  bool MayBeNaN = true;
  bool MayBeNegativeZero = true;

  static Range none() { return {Infinity, -Infinity, false, false}; }
  /// What passes the test `Min <= x && x <= Max`.
  static Range between(double Min, double Max);
  static Range exactly(double Value);
  /// All that the type can hold.
  static Range of(const Type &Ty);

  bool hasNumbers() const { return Min <= Max; }
  /// No run gives it a value.
  bool isEmpty() const { return !hasNumbers() && !MayBeNaN; }
  bool hasZero() const { return Min <= 0 && 0 <= Max; }
  bool hasInfinity() const { return Min == -Infinity || Max == Infinity; }
  bool isFinite() const { return !MayBeNaN && !hasInfinity(); }
  /// Its sign bit is clear, unless it is a NaN.
  bool isNonNegative() const { return Min >= 0 && !MayBeNegativeZero; }
  double magnitude() const { return hasNumbers() ? std::max(-Min, Max) : 0; }
  bool contains(double Value) const;
  bool contains(const Range &Inner) const;
  /// `[0, 1.5] -0 nan`, or `none`.
  std::string str() const;

  bool operator==(const Range &) const = default;
};

Range join(const Range &A, const Range &B);
Range meet(const Range &A, const Range &B);

inline bool isNumber(const Type &Ty) {
  return Ty.isReal() || Ty.Kind == TypeKind::Integer;
}
inline Type realType(Format Real) {
  return {.Kind = TypeKind::Real, .Real = Real};
}
/// The type in which C combines two numbers.
Type commonType(const Type &A, const Type &B);

/// An integer that does not fit wraps around. A real that does not fit an
/// integer may give anything.
Range converted(const Range &Value, const Type &To);

/// Of operands that are already converted to the type. `B` is ignored by a
/// unary operator. Integers wrap around, signed ones too.
Range applied(Operator Op, const Range &A, const Range &B, const Type &In);
/// `fabs(x)`.
Range absolute(const Range &Value);
/// `x * x`.
Range squared(const Range &Value, const Type &In);

/// What is left of `A` once `A Comparison B` has given the outcome.
Range refined(const Range &A, Operator Comparison, const Range &B, bool Outcome,
              const Type &In);

/// Whether `resultOf` knows the library function, which then writes nothing.
bool hasKnownResult(llvm::StringRef Function);
/// It allows libm an error of 16 units in the last place.
Range resultOf(llvm::StringRef Function, llvm::ArrayRef<Range> Arguments,
               const Type &In);

} // namespace amp
