// Lifts calls. Arguments are bound to parameters, except where the callee's
// role says what becomes of them.
#include "amp/model/MixedMath.h"
#include "extract/Lifter.h"

#include <clang/AST/FormatString.h>

using llvm::dyn_cast;
using llvm::isa;

namespace amp {
namespace {

/// Whether the function can neither keep a reference that it is given nor
/// change what that refers to, so that a copy would do as well.
bool onlyReadsArguments(const clang::FunctionDecl &Callee) {
  const auto *Method = dyn_cast<clang::CXXMethodDecl>(&Callee);
  auto IsInert = [](clang::QualType Part) {
    return !Part->isPointerType() &&
           (!Part->isReferenceType() ||
            Part->getPointeeType().isConstQualified());
  };
  return (!Method || Method->isConst() || Method->isStatic()) &&
         !Callee.getReturnType()->isReferenceType() &&
         IsInert(Callee.getReturnType()) &&
         !Callee.getReturnType()->isVoidType() &&
         llvm::all_of(Callee.parameters(), [&](const clang::ParmVarDecl *Each) {
           return IsInert(Each->getType());
         });
}

struct RealConversions : clang::analyze_format_string::FormatStringHandler {
  std::vector<clang::analyze_scanf::ScanfSpecifier> Found;

  bool HandleScanfSpecifier( // NOLINT(readability-identifier-naming)
      const clang::analyze_scanf::ScanfSpecifier &Given, const char *,
      unsigned) override {
    if (Given.consumesDataArgument() &&
        Given.getConversionSpecifier().isDoubleArg())
      Found.push_back(Given);
    return true;
  }
};

} // namespace

void Lifter::liftArguments(Expr &Node, const clang::FunctionDecl *Callee,
                           Arguments Given) {
  Node.Kind = ExprKind::Call;
  if (Callee) {
    Node.Callee = functionOf(*Callee);
    Node.IsOverloaded |= Overloaded.contains(Node.Callee) ||
                         (!inProject(Callee->getLocation()) &&
                          Callee->isTemplateInstantiation());
  }
  const Function &F = P.Functions[Node.Callee];
  for (auto [Position, Argument] : llvm::enumerate(Given)) {
    if (isa<clang::CXXDefaultArgExpr>(Argument))
      continue;
    bool IsNamed = Position < F.Parameters.size();
    // A number that is taken by const reference may as well be copied.
    bool AsValue = IsNamed && Callee && Position < Callee->getNumParams() &&
                   Argument->getType()->isRealType() &&
                   Callee->getParamDecl(Position)
                       ->getType()
                       .getNonReferenceType()
                       .isConstQualified();
    if (F.Does == Role::Unknown && IsNamed)
      Node.Operands.push_back(bind(
          F.Parameters[Position], *Argument,
          (AsValue && onlyReadsArguments(*Callee)) ||
              (Argument->getType()->isRealType() && copiesArguments(F.Name))));
    else if (F.Does == Role::Message && IsNamed &&
             Callee->getParamDecl(Position)->getType().getAsString() ==
                 "MPI_Datatype")
      Node.Operands.push_back(liftDatatype(*Argument));
    else
      Node.Operands.push_back(lift(Argument, AsValue));
  }
}

void Lifter::liftCall(Expr &Node, const clang::CallExpr &E, bool AsValue) {
  Arguments Given(E.getArgs(), E.getNumArgs());
  const clang::Expr &Named = *E.getCallee()->IgnoreParenImpCasts();
  const clang::FunctionDecl *Callee = E.getDirectCallee();
  if (!Callee) {
    clang::QualType Called =
        Named.hasPlaceholderType(clang::BuiltinType::BoundMember)
            ? clang::Expr::findBoundMemberType(&Named)
            : Named.getType();
    if (Called.isNull() || !(Node.Callee = typeOf(Called).Signature))
      return liftChildren(Node, E);
    Node.Operands.push_back(lift(&Named));
    if (Called->isFunctionNoProtoType() ||
        (Called->isPointerType() &&
         Called->getPointeeType()->isFunctionNoProtoType()))
      pinFunction(Node.Callee, "it is called without a prototype");
    return liftArguments(Node, nullptr, Given);
  }

  const auto *Name = dyn_cast<clang::DeclRefExpr>(&Named);
  if (const auto *Member = dyn_cast<clang::MemberExpr>(&Named)) {
    Claimed.insert(Member->getMemberLoc());
    Node.Operands.push_back(lift(Member->getBase()));
  } else if (Name) {
    Claimed.insert(Name->getLocation());
  }
  if (const auto *Infix = dyn_cast<clang::CXXOperatorCallExpr>(&E)) {
    Node.Op = Infix->isInfixBinaryOp() ? Operator::Other : Operator::None;
    if (Callee->isCXXClassMember()) {
      Node.Operands.push_back(lift(Given.front()));
      Given = Given.drop_front();
    }
  } else if (Name) {
    Node.IsOverloaded = Name->hadMultipleCandidates();
  }
  Role Does = P.Functions[functionOf(*Callee)].Does;
  // `std::max` gives a reference, which a cast of its arguments would dangle.
  if (Does == Role::Math && E.isGLValue() && !AsValue) {
    for (const clang::Expr *Argument : Given)
      Node.Operands.push_back(lift(Argument));
    return;
  }
  liftArguments(Node, Callee, Given);

  bool NamesItsType = Name && Name->getNumTemplateArgs();
  if (Name && !NamesItsType && (Node.Token = ownTextOf(Name->getLocation())))
    Node.Text = P.textOf(Node.Token);
  // C89 has no `sqrtf`.
  auto RequireForm = [&](llvm::StringRef Form) {
    if (!Node.IsOverloaded && !Form.starts_with("__") &&
        Context.getTranslationUnitDecl()
            ->lookup(&Context.Idents.get(Form))
            .empty())
      P.Frozen.insert(Node.Token);
  };
  if (Does == Role::Math) {
    Node.Computed = Node.Ty.Real;
    Node.IsOverloaded &= !NamesItsType;
    RequireForm(mathNameIn(Node.Text, Format::Float));
  } else if (!Node.IsOverloaded && isMixedMath(P, Node)) {
    RequireForm(otherFormOf(P, Node));
  } else if (Does == Role::Scan) {
    liftScanTargets(Node, E);
  } else if (Does == Role::Container && NamesItsType &&
             Name->getTemplateArgs()->getArgument().getKind() ==
                 clang::TemplateArgument::Type) {
    liftWrittenType(Node, Name->getTemplateArgs()->getTypeSourceInfo());
  }
}

bool Lifter::liftLimit(Expr &Node, const clang::Expr &E) {
  Node.Token = macroBehind(E, [&](llvm::StringRef Macro) {
    return limitNameIn(Macro, Node.Ty.Real) == Macro;
  });
  if (Node.Token) {
    claimUsesIn(&E);
    Node.Kind = ExprKind::Literal;
    Node.Text = P.textOf(Node.Token);
    return Node.IsLimit = true;
  }

  // `numeric_limits<T>::max()` changes with its T, as a cast does.
  const auto *Call = dyn_cast<clang::CallExpr>(E.IgnoreParenImpCasts());
  const auto *Name =
      Call ? dyn_cast<clang::DeclRefExpr>(Call->getCallee()->IgnoreImpCasts())
           : nullptr;
  if (!Name || !Name->hasQualifier() ||
      !llvm::StringRef(plainNameOf(*Name->getDecl()))
           .starts_with("std::numeric_limits::"))
    return false;
  Leaf Found = leafOf(Name->getQualifierLoc().getTypeLoc());
  if (!Found.Spelled && !Found.TemplateParameter)
    return false;
  Node.Kind = ExprKind::Cast;
  Node.Spelled = Found.Spelled;
  Node.Referenced = Found.TemplateParameter;
  Node.Operands = {add({.Kind = ExprKind::Literal, .Ty = {TypeKind::Integer}})};
  Node.Text = Name->getDecl()->getName();
  return Node.IsLimit = true;
}

Id<Expr> Lifter::liftDatatype(const clang::Expr &E) {
  Expr Node{.Kind = ExprKind::Datatype, .At = placeOf(E.getExprLoc())};
  if (Span Name = macroBehind(E, [](llvm::StringRef Macro) {
        return Macro == "MPI_DOUBLE" || Macro == "MPI_FLOAT";
      }))
    Node.Spelled = intern(
        {SpellingKind::Datatype, Name,
         P.textOf(Name) == "MPI_FLOAT" ? Format::Float : Format::Double});
  else
    Node.Operands = {lift(&E)};
  return add(std::move(Node));
}

void Lifter::liftScanTargets(Expr &Node, const clang::CallExpr &E) {
  unsigned First = P.Functions[Node.Callee].Parameters.size();
  const auto *Pattern = First ? dyn_cast<clang::StringLiteral>(
                                    E.getArg(First - 1)->IgnoreParenImpCasts())
                              : nullptr;
  if (!Pattern || !Pattern->isOrdinary())
    return;
  llvm::StringRef Text = Pattern->getString();
  RealConversions Conversions;
  clang::analyze_format_string::ParseScanfString(
      Conversions, Text.begin(), Text.end(), Context.getLangOpts(),
      Context.getTargetInfo());
  for (const auto &Conversion : Conversions.Found) {
    unsigned Position = First + Conversion.getArgIndex();
    clang::SourceLocation Letter =
        Sources.getSpellingLoc(Pattern->getLocationOfByte(
            Conversion.getConversionSpecifier().getStart() - Text.begin(),
            Sources, Context.getLangOpts(), Context.getTargetInfo()));
    Span Modifier = spanInFile(Letter, Letter);
    if (Position >= Node.Operands.size() || !Modifier ||
        P.Files[Modifier.File].IsReadOnly)
      continue;
    Modifier.End = Modifier.Begin;
    Modifier.Begin -= Conversion.getLengthModifier().getLength();
    Type Target = P.Exprs[Node.Operands[Position]].Ty;
    if (Target.holdsReals() && Target.Real != Format::Wider &&
        P.textOf(Modifier) == (Target.Real == Format::Double ? "l" : ""))
      Node.Operands[Position] =
          add({.Kind = ExprKind::ScanTarget,
               .Ty = Target,
               .Operands = {Node.Operands[Position]},
               .Spelled =
                   intern({SpellingKind::ScanModifier, Modifier, Target.Real}),
               .At = Node.At});
  }
}

} // namespace amp
