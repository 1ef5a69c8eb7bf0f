// What becomes of a constant in the other format.
#pragma once

#include "amp/model/Program.h"

namespace amp::precision {

/// Whether the value is in float's range, and no fraction that float would take
/// for a whole number.
bool fitsFloat(double Value);

/// Whether the literal's value, as written, is the same in both formats.
bool isExactLiteral(const Expr &E);

/// Whether it is a constant that is out of float's range, or that cancels.
bool losesDigitsInFloat(const Program &P, const Expr &Constant);

/// The literal's text for another format; empty if it has none.
std::string textIn(const Expr &Literal, Format Real);

inline bool isEpsilon(const Expr &E) {
  return E.IsLimit && llvm::StringRef(E.Text).ends_with_insensitive("epsilon");
}

} // namespace amp::precision
