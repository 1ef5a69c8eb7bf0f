#include "Constants.h"

#include <llvm/ADT/StringExtras.h>

#include <cfloat>
#include <cmath>

namespace amp::precision {

bool fitsFloat(double Value) {
  if (Value == 0 || !std::isfinite(Value))
    return true;
  // 0.999999999 is written so as not to be 1.
  double Size = std::abs(Value), Whole = std::rint(Size);
  bool Collapses = Size < 1e4 && Size != Whole && float(Size) == Whole;
  return Size >= FLT_MIN && Size <= FLT_MAX && !Collapses;
}

bool isExactLiteral(const Expr &E) {
  if (E.Kind != ExprKind::Literal || !E.Constant)
    return false;
  double Written = *E.Constant;
  if (E.Ty.Real == Format::Float && !E.Text.empty())
    Written = std::strtod(E.Text.c_str(), nullptr);
  return static_cast<float>(Written) == Written;
}

bool losesDigitsInFloat(const Program &P, const Expr &Constant) {
  if (!Constant.Constant)
    return false;
  // As in `1.0 - 0.999999`.
  bool Cancels =
      (Constant.Op == Operator::Add || Constant.Op == Operator::Subtract) &&
      std::abs(*Constant.Constant) * 16 <
          std::abs(*P.Exprs[Constant.Operands[0]].Constant);
  return Cancels || !fitsFloat(*Constant.Constant);
}

std::string textIn(const Expr &Literal, Format Real) {
  if (Literal.IsLimit)
    return limitNameIn(Literal.Text, Real);
  llvm::StringRef Digits = Literal.Text;
  const char *Suffix = Real == Format::Float ? "f" : "";
  if (!Literal.Ty.isReal())
    return Literal.Token == Literal.Whole &&
                   llvm::all_of(Digits, llvm::isDigit) &&
                   (Digits == "0" || Digits[0] != '0')
               ? Literal.Text + ".0" + Suffix
               : "";
  if (Literal.Ty.Real == Format::Float && !Digits.consume_back_insensitive("f"))
    return "";
  return llvm::isDigit(Digits.back()) || Digits.back() == '.'
             ? Digits.str() + Suffix
             : "";
}

} // namespace amp::precision
