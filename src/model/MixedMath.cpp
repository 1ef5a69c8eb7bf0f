#include "amp/model/MixedMath.h"

#include <llvm/ADT/StringExtras.h>

using llvm::StringRef;

namespace amp {
namespace {

constexpr StringRef MixedFunctions =
    "frexp ilogb ldexp llrint llround logb lrint lround modf scalbln "
    "scalbn sincos cabs cacos cacosh carg casin casinh catan catanh ccos ccosh "
    "cexp cimag clog conj cpow cproj creal csin csinh csqrt ctan ctanh";

} // namespace

bool isMixedMath(const Program &P, const Expr &Call) {
  if (Call.Kind != ExprKind::Call)
    return false;
  const Function &F = P.Functions[Call.Callee];
  if (F.Does != Role::Unknown || F.Parameters.empty() ||
      P.Decls[F.Result].Where)
    return false;
  const Type &First = P.Decls[F.Parameters[0]].Ty;
  if (First.Real != Format::Float && First.Real != Format::Double)
    return false;
  StringRef Name = F.Name;
  Name.consume_front("std::");
  if (First.Real == Format::Float && !Call.IsOverloaded)
    Name.consume_back("f");
  // With <tgmath.h>, `exp` also takes complex numbers.
  return (llvm::is_contained(llvm::split(MixedFunctions, ' '), Name) ||
          (First.Kind == TypeKind::Container && isLibm(Name))) &&
         (Call.IsOverloaded ||
          (Call.Text == F.Name && !P.Frozen.contains(Call.Token)));
}

Format mixedFormatOf(const Program &P, const Expr &Call) {
  return P.Decls[P.Functions[Call.Callee].Parameters[0]].Ty.Real;
}

std::string otherFormOf(const Program &P, const Expr &Call) {
  return mixedFormatOf(P, Call) == Format::Float
             ? StringRef(Call.Text).drop_back().str()
             : Call.Text + 'f';
}

} // namespace amp
