#include "Reference.h"
#include "amp/emit/Printer.h"
#include "amp/strategy/precision/Precision.h"

namespace amp {
namespace {

bool takesFloats(const Program &P, const Expr &Call, bool InBulk) {
  return llvm::any_of(Call.Operands, [&](Id<Expr> Operand) {
    const Expr *Given = &P.Exprs[Operand];
    while (Given->Kind == ExprKind::Bind || Given->Kind == ExprKind::Cast)
      Given = &P.Exprs[Given->Operands[0]];
    return Given->Ty.Real == Format::Float && !(InBulk && Given->Ty.isReal());
  });
}

bool losesShadows(const Program &P, const Expr &E) {
  if (E.Kind != ExprKind::Call || !P.Functions[E.Callee].Definitions.empty())
    return false;
  const Function &F = P.Functions[E.Callee];
  bool IsFollowed =
      F.Does == Role::Container
          ? F.Class && !F.Name.starts_with("std::complex")
          : F.Name != "std::to_string" &&
                llvm::is_contained({Role::Math, Role::AnyFormat, Role::Scan,
                                    Role::Release, Role::Bytes},
                                   F.Does);
  return !IsFollowed && !F.IsSignature && takesFloats(P, E, false);
}

bool computesInFloat(const Program &P, const Expr &E) {
  if (E.Kind != ExprKind::Call || !E.Ty.isReal() ||
      E.Ty.Real != Format::Float || E.IsRead || E.IsPlace)
    return false;
  const Function &F = P.Functions[E.Callee];
  return F.Does == Role::Reduce || F.Name.starts_with("std::valarray") ||
         (F.Does == Role::Unknown && F.Definitions.empty() &&
          F.Overriders.empty() && !F.IsSignature && takesFloats(P, E, true));
}

} // namespace

Expected<SourceTexts> changesForReference(const Program &P) {
  Choices Widening;
  if (llvm::any_of(P.Exprs, [&](const Expr &E) { return losesShadows(P, E); }))
    for (Offer &Each :
         precision::propose({P, Profile()}, Direction::MoreAccurate).Open)
      Widening.merge(Each.Chosen);
  Program Widened = AMP_TRY(applyChoices(P, Widening));
  for (const Expr &E : Widened.Exprs)
    if (computesInFloat(Widened, E))
      return fail("{}: `{}` computes in float inside a library, where neither "
                  "shadow values nor a patch can reach, so there is no "
                  "reference for --goal accuracy; write it as a loop",
                  P.locate(E.At).str(), Widened.Functions[E.Callee].Name);
  return applyEdits(P, AMP_TRY(editsFor(Widened)));
}

} // namespace amp
