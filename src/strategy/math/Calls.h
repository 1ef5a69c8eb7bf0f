// Calls of libm, and what takes their place.
//
//   y = a / sqrt(x) + exp(x);   ->   y = a * amp_rsqrt_1(x) + amp_exp_1(x);
#pragma once

#include "Code.h"

namespace amp::math {

enum class CallKind : uint8_t {
  Other,
  Fitted,
  /// A power with a written, positive, whole exponent.
  Product,
  /// Exact, and an instruction or two: `fabs`, `fmax`.
  Simple,
};

struct MathCall {
  Id<Expr> Node;
  CallKind Kind = CallKind::Other;
  /// As a `FunctionRequest` has it.
  std::string Name;
  /// Without a written exponent.
  std::vector<Id<Expr>> Arguments;
  double Exponent = 0;
};

/// None unless it calls libm, in float or double, with arguments that the
/// compiler cannot fold.
std::optional<MathCall> mathCallAt(const Code &C, Id<Expr> Node);

/// Gives the name of the fitted function for a call, or why there is none.
using Fits = llvm::function_ref<Expected<std::string>(const MathCall &)>;

/// With `Misses`, it calls the form that notes a miss there.
Expected<std::vector<Rewrite>> rewritesFor(const Code &C, const MathCall &Call,
                                           Fits Fitted,
                                           const std::string &Misses = "");

} // namespace amp::math
