// What the C library's functions give for ranges of arguments.
#include "amp/analysis/Range.h"

#include <llvm/ADT/StringMap.h>

#include <cfloat>
#include <functional>
#include <numbers>

using llvm::ArrayRef;
using llvm::StringRef;

namespace amp {
namespace {

constexpr double Pi = std::numbers::pi;

using Rule = std::function<Range(ArrayRef<Range>, const Type &)>;
struct Known {
  size_t Arguments = 0;
  Rule Gives;
};

/// Allows for the errors of our libm and the program's. No sign changes.
Range blurred(Range R, const Type &In) {
  if (!R.hasNumbers())
    return R;
  bool IsFloat = In.Real == Format::Float;
  auto Moved = [&](double Bound, double Direction) {
    double Size = std::min(std::abs(Bound), DBL_MAX);
    double Error =
        20 * std::max<double>(Size * (IsFloat ? FLT_EPSILON : DBL_EPSILON),
                              IsFloat ? FLT_TRUE_MIN : DBL_TRUE_MIN);
    return std::copysign(Size, Bound) + Direction * Error;
  };
  R.Min = R.Min >= 0 ? std::max(Moved(R.Min, -1), 0.0) : Moved(R.Min, -1);
  R.Max = R.Max < 0 ? std::min(Moved(R.Max, 1), 0.0) : Moved(R.Max, 1);
  R.MayBeNegativeZero = R.hasZero() && (R.MayBeNegativeZero || R.Min < 0);
  return R;
}

Range withNaN(Range R, bool MayBeNaN) {
  R.MayBeNaN = MayBeNaN;
  return R;
}

/// A function that only rises or only falls, and is NaN outside its domain.
Range imageOf(double (*Function)(double), const Range &X, const Range &Domain) {
  Range Inside = meet(X, Domain);
  Range Result = Range::none();
  if (Inside.hasNumbers())
    Result = join(Range::exactly(Function(Inside.Min)),
                  Range::exactly(Function(Inside.Max)));
  // Rounded downward, `log(1)` is -0 in some libraries.
  Result.MayBeNegativeZero =
      Result.hasZero() &&
      (Result.Min < 0 ||
       (Function(0) == 0 ? !X.isNonNegative() : Domain.Min > -Range::Infinity));
  return withNaN(Result, !Domain.contains(X));
}

Known monotonic(double (*Function)(double), double From = -Range::Infinity,
                double To = Range::Infinity) {
  return {1, [=](ArrayRef<Range> X, const Type &In) {
            return blurred(imageOf(Function, X[0], Range::between(From, To)),
                           In);
          }};
}

Known rounding(double (*Low)(double), double (*High)(double)) {
  return {1, [=](ArrayRef<Range> X, const Type &) {
            Range All = Range::between(-Range::Infinity, Range::Infinity);
            return join(imageOf(Low, X[0], All), imageOf(High, X[0], All));
          }};
}

Known always(double Min, double Max, size_t Arguments = 0) {
  return {Arguments, [=](ArrayRef<Range>, const Type &) {
            return Range{Min, Max, false, false};
          }};
}

Range root(ArrayRef<Range> X, const Type &) {
  Range R = imageOf(std::sqrt, X[0], Range::between(0, Range::Infinity));
  auto IsExact = [](double Root, double Of) {
    return std::isinf(Root) || Root == 0 ||
           (Of > 1e-200 && std::fma(Root, Root, -Of) == 0);
  };
  if (R.hasNumbers() && !IsExact(R.Min, X[0].Min))
    R.Min = std::nextafter(R.Min, 0.0);
  if (R.hasNumbers() && !IsExact(R.Max, X[0].Max))
    R.Max = std::nextafter(R.Max, Range::Infinity);
  return R;
}

Range sine(ArrayRef<Range> X, const Type &In) {
  Range Result = Range::between(-1, 1);
  if (X[0].magnitude() < 1.57)
    Result = meet(Result, monotonic(std::sin).Gives(X, In));
  else if (X[0].isNonNegative() && X[0].Max < 3.14)
    Result = {0, 1, false, false};
  return withNaN(Result, !X[0].isFinite());
}

Range cosine(ArrayRef<Range> X, const Type &In) {
  Range Result = Range::between(-1, 1);
  if (X[0].magnitude() < 3.14)
    Result = meet(Result, monotonic(std::cos).Gives(absolute(X[0]), In));
  return withNaN(Result, !X[0].isFinite());
}

Range power(ArrayRef<Range> X, const Type &In) {
  bool IsEven = X[1].Min == X[1].Max && std::fmod(X[1].Min, 2) == 0;
  Range Base = IsEven ? absolute(X[0]) : X[0];
  if (!Base.isNonNegative())
    return {};
  // `pow(1, NaN)` and `pow(NaN, 0)` are 1.
  bool MayBeNaN = Base.MayBeNaN || X[1].MayBeNaN;
  Range Result = MayBeNaN ? Range::exactly(1) : Range::none();
  if (Base.hasNumbers() && X[1].hasNumbers())
    for (double Each : {Base.Min, Base.Max})
      for (double Exponent : {X[1].Min, X[1].Max})
        Result = join(Result, Range::exactly(std::pow(Each, Exponent)));
  return withNaN(blurred(Result, In), MayBeNaN);
}

/// `fmin` and `std::min` differ in which argument a NaN lets through.
Range extreme(const Range &A, const Range &B, bool IsLeast) {
  Range Result = Range::none();
  if (A.hasNumbers() && B.hasNumbers()) {
    Result = join(A, B);
    if (IsLeast)
      Result.Max = std::min(A.Max, B.Max);
    else
      Result.Min = std::max(A.Min, B.Min);
    Result = meet(Result, {.MayBeNaN = false});
  }
  return A.MayBeNaN ? join(Result, withNaN(B, false)) : Result;
}

Known libmExtreme(bool IsLeast) {
  return {2, [=](ArrayRef<Range> X, const Type &) {
            // A signalling NaN comes through.
            return withNaN(join(extreme(X[0], X[1], IsLeast),
                                extreme(X[1], X[0], IsLeast)),
                           X[0].MayBeNaN || X[1].MayBeNaN);
          }};
}

Range cxxExtreme(const Range &A, const Range &B, bool IsLeast) {
  return withNaN(extreme(B, A, IsLeast), A.MayBeNaN);
}

const llvm::StringMap<Known> &knownFunctions() {
  using Given = ArrayRef<Range>;
  static const Known Size = {
      1, [](Given X, const Type &) { return absolute(X[0]); }};
  static const llvm::StringMap<Known> All = {
      {"abs", Size},
      {"fabs", Size},
      {"labs", Size},
      {"llabs", Size},
      {"sqrt", {1, root}},
      {"sin", {1, sine}},
      {"cos", {1, cosine}},
      {"pow", {2, power}},
      {"exp", monotonic(std::exp)},
      {"exp2", monotonic(std::exp2)},
      {"expm1", monotonic(std::expm1)},
      {"log", monotonic(std::log, 0)},
      {"log2", monotonic(std::log2, 0)},
      {"log10", monotonic(std::log10, 0)},
      {"log1p", monotonic(std::log1p, -1)},
      {"cbrt", monotonic(std::cbrt)},
      {"atan", monotonic(std::atan)},
      {"asin", monotonic(std::asin, -1, 1)},
      {"acos", monotonic(std::acos, -1, 1)},
      {"sinh", monotonic(std::sinh)},
      {"tanh", monotonic(std::tanh)},
      {"asinh", monotonic(std::asinh)},
      {"acosh", monotonic(std::acosh, 1)},
      {"atanh", monotonic(std::atanh, -1, 1)},
      {"erf", monotonic(std::erf)},
      {"erfc", monotonic(std::erfc)},
      {"floor", rounding(std::floor, std::floor)},
      {"ceil", rounding(std::ceil, std::ceil)},
      {"trunc", rounding(std::trunc, std::trunc)},
      {"round", rounding(std::round, std::round)},
      {"rint", rounding(std::floor, std::ceil)},
      {"nearbyint", rounding(std::floor, std::ceil)},
      {"fmin", libmExtreme(true)},
      {"fmax", libmExtreme(false)},
      {"min",
       {2, [](Given X, const Type &) { return cxxExtreme(X[0], X[1], true); }}},
      {"max",
       {2,
        [](Given X, const Type &) { return cxxExtreme(X[0], X[1], false); }}},
      {"clamp",
       {3,
        [](Given X, const Type &) {
          return cxxExtreme(cxxExtreme(X[0], X[1], false), X[2], true);
        }}},
      {"cosh",
       {1,
        [](Given X, const Type &In) {
          return monotonic(std::cosh).Gives(absolute(X[0]), In);
        }}},
      {"atan2",
       {2,
        [](Given X, const Type &In) {
          bool IsAbove = X[0].isNonNegative();
          return blurred(
              {IsAbove ? 0 : -Pi, Pi, X[0].MayBeNaN || X[1].MayBeNaN, !IsAbove},
              In);
        }}},
      {"hypot",
       {2,
        [](Given X, const Type &In) {
          return blurred({0, std::hypot(X[0].magnitude(), X[1].magnitude()),
                          X[0].MayBeNaN || X[1].MayBeNaN, false},
                         In);
        }}},
      {"fmod",
       {2,
        [](Given X, const Type &) {
          double Most = std::min(X[0].magnitude(), X[1].magnitude());
          bool IsAbove = X[0].isNonNegative();
          return Range{IsAbove ? 0 : 0 - Most, Most,
                       !X[0].isFinite() || X[1].MayBeNaN || X[1].hasZero(),
                       !IsAbove};
        }}},
      {"copysign",
       {2,
        [](Given X, const Type &In) {
          Range Size = absolute(X[0]);
          return X[1].isNonNegative() && !X[1].MayBeNaN
                     ? Size
                     : join(Size, applied(Operator::Negate, Size, {}, In));
        }}},
      {"fma",
       {3,
        [](Given X, const Type &In) {
          return applied(Operator::Add,
                         applied(Operator::Multiply, X[0], X[1], In), X[2], In);
        }}},
      {"expect", {2, [](Given X, const Type &) { return X[0]; }}},
      {"rand", always(0, INT32_MAX)},
      {"random", always(0, INT32_MAX)},
      {"lrand48", always(0, INT32_MAX)},
      {"drand48", always(0, 1)},
      {"omp_get_thread_num", always(0, INT32_MAX)},
      {"omp_get_num_threads", always(1, INT32_MAX)},
      {"omp_get_max_threads", always(1, INT32_MAX)},
  };
  return All;
}

const Known *lookUp(StringRef Function) {
  bool IsStandard = Function.consume_front("std::");
  std::string Name = mathNameIn(Function, Format::Double);
  Function = Name;
  Function.consume_front("__builtin_");
  auto Found = knownFunctions().find(Function);
  if (Found == knownFunctions().end() ||
      (!IsStandard && llvm::is_contained({"min", "max", "clamp"}, Function)))
    return nullptr;
  return &Found->second;
}

} // namespace

bool hasKnownResult(StringRef Function) { return lookUp(Function); }

Range resultOf(StringRef Function, ArrayRef<Range> Arguments, const Type &In) {
  const Known *Found = lookUp(Function);
  if (!Found || Found->Arguments != Arguments.size())
    return Range::of(In);
  if (llvm::any_of(Arguments, std::mem_fn(&Range::isEmpty)))
    return Range::none();
  return converted(Found->Gives(Arguments, In), In);
}

} // namespace amp
