#include "extract/Walk.h"

#include <clang/AST/RecursiveASTVisitor.h>

using llvm::dyn_cast;
using llvm::isa;

namespace amp {
namespace {

class ProjectWalker : public clang::RecursiveASTVisitor<ProjectWalker> {
public:
  explicit ProjectWalker(Lifter &Lift, PlaceFilter IsWanted = nullptr)
      : Lift(Lift), IsWanted(std::move(IsWanted)) {}

  bool shouldVisitTemplateInstantiations() const { return true; }
  bool shouldWalkTypesOfTypeLocs() const { return false; }

  bool TraverseDecl(clang::Decl *D) {
    if (!D)
      return true;
    bool IsScope = isa<clang::TranslationUnitDecl, clang::NamespaceDecl,
                       clang::LinkageSpecDecl>(D);
    // Only a template's instances have types.
    bool IsPattern = D->isTemplated() && !isa<clang::TemplateDecl>(D);
    if (!IsScope && (IsPattern || !Lift.inProject(D->getLocation()) ||
                     (IsWanted && !IsWanted(D->getLocation()))))
      return true;
    return RecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitFunctionDecl(clang::FunctionDecl *D) {
    if (clang::FunctionTypeLoc Own = D->getFunctionTypeLoc())
      OwnSignatures.insert(Own.getLocalRangeBegin());
    if (const auto *Given = D->getTemplateSpecializationArgsAsWritten();
        Given && D->getPrimaryTemplate())
      Lift.spellTemplateArguments(*D->getPrimaryTemplate(), Given->arguments());
    Lift.defineFunction(*D);
    return true;
  }
  bool VisitRecordDecl(clang::RecordDecl *D) {
    Lift.recordOf(*D);
    return true;
  }
  bool VisitFieldDecl(clang::FieldDecl *D) {
    if (const clang::Expr *Value = D->getInClassInitializer())
      Lift.bind(Lift.declOf(*D), *Value);
    return true;
  }
  bool VisitVarDecl(clang::VarDecl *D) {
    if (D->isLocalVarDeclOrParm())
      return true;
    Id<Decl> Declared = Lift.declOf(*D);
    if (D->hasInit())
      Lift.bind(Declared, *D->getInit());
    return true;
  }
  bool VisitTypedefNameDecl(clang::TypedefNameDecl *D) {
    // It binds nothing by itself; its uses do.
    if (Lift.typeOf(D->getUnderlyingType()).holdsReals())
      Lift.leafOf(D->getTypeSourceInfo()->getTypeLoc());
    return true;
  }

  bool VisitVariableArrayTypeLoc(clang::VariableArrayTypeLoc Written) {
    Lift.liftEffectsOf(Written.getSizeExpr());
    return true;
  }
  bool VisitFunctionTypeLoc(clang::FunctionTypeLoc Written) {
    if (!OwnSignatures.contains(Written.getLocalRangeBegin()) &&
        !Written.getType()->isDependentType())
      Lift.spellSignature(Written);
    return true;
  }
  bool VisitTemplateSpecializationTypeLoc(
      clang::TemplateSpecializationTypeLoc Written) {
    std::vector<clang::TemplateArgumentLoc> Given;
    for (unsigned Position = 0; Position < Written.getNumArgs(); ++Position)
      Given.push_back(Written.getArgLoc(Position));
    if (const clang::TemplateDecl *Template =
            Written.getTypePtr()->getTemplateName().getAsTemplateDecl())
      Lift.spellTemplateArguments(*Template, Given);
    return true;
  }
  bool VisitTypeLoc(clang::TypeLoc Written) {
    // A qualified name comes first, and claims the bare name within it.
    auto Qualified = Written.getAs<clang::ElaboratedTypeLoc>();
    if (isa<clang::TypedefType, clang::UsingType>(
            (Qualified ? Qualified.getNamedTypeLoc() : Written).getTypePtr()) &&
        !Written.getType().hasLocalQualifiers() &&
        !Written.getType()->isDependentType())
      TypeNames.push_back(Written);
    return true;
  }
  bool VisitDeclRefExpr(clang::DeclRefExpr *E) {
    return noteUse(E->getLocation(), *E->getDecl(), E->template_arguments());
  }
  bool VisitMemberExpr(clang::MemberExpr *E) {
    return noteUse(E->getMemberLoc(), *E->getMemberDecl(),
                   E->template_arguments());
  }

  void pinUnclaimed() {
    for (clang::TypeLoc Name : TypeNames)
      Lift.pinUnlessClaimed(Name);
    for (auto [Use, Named] : Uses)
      Lift.pinUnlessClaimed(Use, *Named);
  }

private:
  bool noteUse(clang::SourceLocation Use, const clang::ValueDecl &Named,
               llvm::ArrayRef<clang::TemplateArgumentLoc> Given) {
    if (const auto *Called = dyn_cast<clang::FunctionDecl>(&Named))
      if (const clang::TemplateDecl *Template = Called->getPrimaryTemplate())
        Lift.spellTemplateArguments(*Template, Given);
    Uses.emplace_back(Use, &Named);
    return true;
  }

  Lifter &Lift;
  PlaceFilter IsWanted;
  llvm::DenseSet<clang::SourceLocation> OwnSignatures;
  std::vector<clang::TypeLoc> TypeNames;
  std::vector<std::pair<clang::SourceLocation, const clang::ValueDecl *>> Uses;
};

} // namespace

void liftAndPin(Lifter &Lift, clang::ASTContext &Context) {
  ProjectWalker Walker(Lift);
  Walker.TraverseAST(Context);
  Walker.pinUnclaimed();
}

void liftOnly(Lifter &Lift, clang::ASTContext &Context, PlaceFilter IsWanted) {
  ProjectWalker(Lift, std::move(IsWanted)).TraverseAST(Context);
}

} // namespace amp
