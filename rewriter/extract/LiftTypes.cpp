// Lifts types, and traces each written float or double to the places that
// choose it.
#include "extract/Lifter.h"

#include <clang/AST/TypeLoc.h>

using clang::QualType;
using clang::TypeLoc;
using llvm::dyn_cast;

namespace amp {
namespace {

/// What a standard container or a complex number holds; null for other types.
QualType elementOfContainer(const clang::Type &Outer) {
  if (Outer.isComplexType())
    return Outer.castAs<clang::ComplexType>()->getElementType();
  const auto *Instance =
      llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(
          Outer.getAsCXXRecordDecl());
  if (!Instance || !isContainerTemplate(plainNameOf(*Instance)))
    return {};
  return Instance->getTemplateArgs()[0].getAsType();
}

Format formatOf(const clang::Type &Scalar) {
  if (Scalar.isSpecificBuiltinType(clang::BuiltinType::Float))
    return Format::Float;
  if (Scalar.isSpecificBuiltinType(clang::BuiltinType::Double))
    return Format::Double;
  return Scalar.isRealFloatingType() ? Format::Wider : Format::None;
}

const clang::TemplateDecl *templateBehind(const clang::Decl &Owner) {
  if (const auto *Function = dyn_cast<clang::FunctionDecl>(&Owner))
    return Function->getPrimaryTemplate();
  if (const auto *Class =
          dyn_cast<clang::ClassTemplateSpecializationDecl>(&Owner))
    return Class->getSpecializedTemplate();
  return dyn_cast<clang::TemplateDecl>(&Owner);
}

/// Whether another argument could pick other code.
bool isSpecialisedByHand(const clang::TemplateDecl &Template) {
  auto IsWritten = [](const auto *Instance) {
    return Instance->getTemplateSpecializationKind() >
           clang::TSK_ImplicitInstantiation;
  };
  if (const auto *Class = dyn_cast<clang::ClassTemplateDecl>(&Template)) {
    llvm::SmallVector<clang::ClassTemplatePartialSpecializationDecl *> Partial;
    Class->getPartialSpecializations(Partial);
    return !Partial.empty() ||
           llvm::any_of(Class->specializations(), IsWritten);
  }
  const auto *Function = dyn_cast<clang::FunctionTemplateDecl>(&Template);
  return !Function || llvm::any_of(Function->specializations(), IsWritten);
}

/// Whether it is a function template that is only declared, and so has no code
/// but its explicit specialisations. One for double can then become one for
/// float, unless that exists.
bool hasOnlySpecialisations(const clang::TemplateDecl &Template) {
  const auto *Function = dyn_cast<clang::FunctionTemplateDecl>(&Template);
  return Function && !Function->getTemplatedDecl()->isDefined() &&
         llvm::all_of(Function->specializations(), [](const auto *Instance) {
           return Instance->getTemplateSpecializationKind() <=
                  clang::TSK_ExplicitSpecialization;
         });
}

/// The name in a written type that stands for a bare real, as `T` does in
/// `const std::vector<T> &`.
clang::SourceRange scalarNameIn(TypeLoc Written) {
  for (; Written; Written = Written.getNextTypeLoc()) {
    QualType Meant = Written.getType().getCanonicalType();
    if (Meant->isRealFloatingType() && !Meant.hasQualifiers() &&
        (Written.getAs<clang::ElaboratedTypeLoc>() ||
         Written.getAs<clang::SubstTemplateTypeParmTypeLoc>()))
      return Written.getSourceRange();
    if (auto Instance = Written.getAs<clang::TemplateSpecializationTypeLoc>())
      return scalarNameIn(
          Instance.getArgLoc(0).getTypeSourceInfo()->getTypeLoc());
  }
  return {};
}

} // namespace

Type Lifter::typeOf(QualType Written) {
  QualType Outer = Written.getNonReferenceType().getCanonicalType();
  Type Lifted = shapeOf(Outer.getTypePtr());
  Lifted.IsVolatile = Outer.isVolatileQualified() || Outer->isAtomicType();
  Lifted.IsConst = Outer.isConstQualified();
  return Lifted;
}

Type Lifter::shapeOf(const clang::Type *Outer) {
  if (auto Known = Types.find(Outer); Known != Types.end())
    return Known->second;

  Type Lifted;
  if (Outer->isPointerType() || Outer->isMemberPointerType()) {
    Lifted = typeOf(Outer->getPointeeType());
    Lifted.Kind = TypeKind::Pointer;
    ++Lifted.Indirections;
  } else if (const auto *Array = dyn_cast<clang::ArrayType>(Outer)) {
    Lifted = typeOf(Array->getElementType());
    Lifted.Kind = TypeKind::Array;
  } else if (QualType Element = elementOfContainer(*Outer); !Element.isNull()) {
    Lifted = typeOf(Element);
    Lifted.Kind = TypeKind::Container;
  } else if (const auto *Called = dyn_cast<clang::FunctionType>(Outer)) {
    Lifted.Signature = signatureOf(*Called);
  } else if (const clang::RecordDecl *Struct = Outer->getAsRecordDecl()) {
    Lifted.Kind = TypeKind::Record;
    Lifted.Struct = recordOf(*Struct);
  } else if (Outer->isIntegralOrEnumerationType()) {
    Lifted.Kind = TypeKind::Integer;
  } else if (Outer->isRealFloatingType()) {
    Lifted.Kind = TypeKind::Real;
    Lifted.Real = formatOf(*Outer);
  } else {
    Lifted.IsVoid = Outer->isVoidType();
  }
  bool IsInteger =
      Lifted.Kind == TypeKind::Integer && !Outer->isIncompleteType();
  Lifted.Bits = IsInteger ? std::min(Context.getIntWidth({Outer, 0}), 255u) : 0;
  Lifted.IsSigned = IsInteger && Outer->isSignedIntegerOrEnumerationType();
  const auto *Sized = dyn_cast<clang::ConstantArrayType>(Outer);
  Lifted.Length = Sized ? Sized->getZExtSize() : 0;
  return Types[Outer] = Lifted;
}

Id<Function> Lifter::signatureOf(const clang::FunctionType &Called) {
  llvm::ArrayRef<QualType> Parameters;
  if (const auto *Prototype = dyn_cast<clang::FunctionProtoType>(&Called))
    Parameters = Prototype->getParamTypes();
  // C and C++ units must agree on the name, though they print types apart.
  clang::PrintingPolicy Policy{clang::LangOptions()};
  Policy.SuppressTagKeyword = Policy.Bool = true;
  auto NameOf = [&](QualType Part) {
    return Part.getCanonicalType().getAsString(Policy);
  };
  std::string Name = NameOf(Called.getReturnType()) + " (*)(" +
                     llvm::join(llvm::map_to_vector(Parameters, NameOf), ", ") +
                     ")";
  Id<Function> &Known = Index.Functions[Name];
  if (!Known) {
    Known = P.Functions.add({.Name = Name, .IsSignature = true});
    declareSignature(Known, Called.getReturnType(), Parameters);
  }
  return Known;
}

Id<Spelling> Lifter::intern(Spelling New) {
  Id<Spelling> &Known = Index.Spellings[New.Where];
  if (!Known)
    return Known = P.Spellings.add(std::move(New));
  const Spelling &Old = P.Spellings[Known];
  if (Old.Source != New.Source || Old.Real != New.Real)
    for (Id<Spelling> Ambiguous : {Known, Old.Source, New.Source})
      for (; Ambiguous; Ambiguous = P.Spellings[Ambiguous].Source)
        P.Spellings[Ambiguous].Pin = "one spelling stands for several types";
  return Known;
}

Id<Spelling> Lifter::spellingOf(clang::SourceRange Name, Format Real,
                                Id<Spelling> Source) {
  Claimed.insert(Name.getEnd());
  if (Real == Format::Wider)
    return {};
  auto Texts = renderingsOf(Name);
  for (const Rendering &Text : llvm::reverse(Texts))
    Source = intern({SpellingKind::TypeName, Text.Where, Real, Source});
  return Source;
}

Leaf Lifter::leafOfAlias(TypeLoc Use, const clang::TypedefNameDecl &Alias) {
  Claimed.insert(Use.getEndLoc());
  Leaf Inner;
  if (inProject(Alias.getLocation())) {
    Inner = leafOf(Alias.getTypeSourceInfo()->getTypeLoc());
    // What it stands for may yet change with a template argument.
    if (!Inner.Spelled)
      return Inner;
  }
  // Only the name of a bare scalar can give way to `float` or `double`.
  QualType Meant = Alias.getUnderlyingType().getCanonicalType();
  if (!Meant->isRealFloatingType() || Meant.hasQualifiers())
    return Inner;
  return {spellingOf(Use.getSourceRange(), formatOf(*Meant), Inner.Spelled)};
}

Leaf Lifter::leafOf(TypeLoc Written) {
  for (; Written; Written = Written.getNextTypeLoc()) {
    TypeLoc Named = Written;
    if (auto Qualified = Written.getAs<clang::ElaboratedTypeLoc>()) {
      Named = Qualified.getNamedTypeLoc();
      // `std::vector<double>::iterator` has the format of its container.
      clang::NestedNameSpecifierLoc Scope = Qualified.getQualifierLoc();
      if (Scope && Scope.getTypeLoc() &&
          typeOf(Scope.getTypeLoc().getType()).holdsReals()) {
        Claimed.insert(Named.getEndLoc());
        return leafOf(Scope.getTypeLoc());
      }
    }
    if (auto Keyword = Named.getAs<clang::BuiltinTypeLoc>())
      return {spellingOf(Keyword.getSourceRange(),
                         formatOf(*Keyword.getTypePtr()), {})};
    // Its place is that of its keyword, unless `_Complex` stands alone.
    if (auto Complex = Named.getAs<clang::ComplexTypeLoc>())
      return {Complex.getNameLoc().isValid()
                  ? spellingOf(Complex.getNameLoc(),
                               typeOf(Complex.getType()).Real, {})
                  : Id<Spelling>()};
    if (Named.getAs<clang::TypedefTypeLoc>() ||
        Named.getAs<clang::UsingTypeLoc>()) {
      const auto *Alias = Named.getType()->getAs<clang::TypedefType>();
      return Alias ? leafOfAlias(Written, *Alias->getDecl()) : Leaf();
    }
    if (auto Instance = Named.getAs<clang::TemplateSpecializationTypeLoc>()) {
      if (Instance.getTypePtr()->isTypeAlias() || !Instance.getNumArgs() ||
          Instance.getArgLoc(0).getArgument().getKind() !=
              clang::TemplateArgument::Type)
        return {};
      return leafOf(Instance.getArgLoc(0).getTypeSourceInfo()->getTypeLoc());
    }
    if (auto Parameter = Named.getAs<clang::SubstTemplateTypeParmTypeLoc>()) {
      const clang::SubstTemplateTypeParmType &Given = *Parameter.getTypePtr();
      return {{},
              templateParameterOf(*Given.getAssociatedDecl(), Given.getIndex(),
                                  Given.getReplacementType())};
    }
    if (Named.getAs<clang::DeducedTypeLoc>())
      return {.IsAuto = true};
  }
  return {};
}

Id<Decl> Lifter::templateParameterOf(const clang::Decl &Owner,
                                     unsigned Position, QualType Argument) {
  const clang::TemplateDecl *Template = templateBehind(Owner);
  if (!Template || !inProject(Template->getLocation()) ||
      Position >= Template->getTemplateParameters()->size())
    return {};
  const auto *Parameter = dyn_cast<clang::TemplateTypeParmDecl>(
      Template->getTemplateParameters()->getParam(Position));
  if (!Parameter)
    return {};
  // Instances in one format are one function, whoever calls them.
  std::string Key = fmt::format("{}<{} {}>", keyOf(*Template), Position,
                                static_cast<int>(typeOf(Argument).Real));
  Id<Decl> Declared = declare(Index.Decls[Key],
                              {.Kind = DeclKind::TemplateParameter,
                               .Name = plainNameOf(*Template) + "<" +
                                       Parameter->getNameAsString() + ">",
                               .Where = placeOf(Parameter->getLocation())},
                              Argument);
  auto IsInOtherFormat = [&](const clang::FunctionDecl *Instance) {
    const auto &Given =
        Instance->getTemplateSpecializationArgs()->get(Position);
    Format Real = typeOf(Given.getAsType()).Real;
    return Real != Format::None && Real != typeOf(Argument).Real;
  };
  if (Parameter->hasDefaultArgument() || Parameter->isParameterPack() ||
      (isSpecialisedByHand(*Template) &&
       (!hasOnlySpecialisations(*Template) ||
        llvm::any_of(llvm::cast<clang::FunctionTemplateDecl>(Template)
                         ->specializations(),
                     IsInOtherFormat))))
    P.Decls[Declared].Pin =
        "its template has defaults, packs or specialisations";
  return Declared;
}

void Lifter::spell(Id<Decl> Declared, TypeLoc Written) {
  Decl &D = P.Decls[Declared];
  if (!D.Ty.holdsReals())
    return;
  Leaf Found = leafOf(Written);
  if (Found.Spelled && !llvm::is_contained(D.Spellings, Found.Spelled))
    D.Spellings.push_back(Found.Spelled);
  if (Found.TemplateParameter)
    D.Ties.push_back(Found.TemplateParameter);
  if (Found.TemplateParameter && D.Kind == DeclKind::Local &&
      D.Ty.Real != Format::Wider)
    if (clang::SourceRange Name = scalarNameIn(Written);
        Name.isValid() && Name.getBegin().isFileID() &&
        Name.getEnd().isFileID())
      if (Span Text = outermostSpanOf(Name))
        Index.TemplateLocals[Declared] = Text;
  D.IsDeduced |= Found.IsAuto || Found.TemplateParameter;
  if (!Found.Spelled && !D.IsDeduced && D.Pin.empty())
    D.Pin = "its type is not written where a patch can change it";
}

void Lifter::spellSignature(clang::FunctionTypeLoc Written) {
  const Function &Signature = P.Functions[signatureOf(*Written.getTypePtr())];
  spell(Signature.Result, Written.getReturnLoc());
  for (auto [Parameter, Declared] :
       llvm::zip(Written.getParams(), Signature.Parameters))
    if (Parameter && Parameter->getTypeSourceInfo())
      spell(Declared, Parameter->getTypeSourceInfo()->getTypeLoc());
}

void Lifter::spellTemplateArguments(
    const clang::TemplateDecl &Template,
    llvm::ArrayRef<clang::TemplateArgumentLoc> Given) {
  for (auto [Position, Argument] : llvm::enumerate(Given)) {
    if (Argument.getArgument().getKind() != clang::TemplateArgument::Type)
      continue;
    TypeLoc Written = Argument.getTypeSourceInfo()->getTypeLoc();
    if (Written.getType()->isDependentType())
      continue;
    if (Written.getType()->isFunctionType())
      pinSignature(Written.getType(), "its type is a template's argument");
    if (typeOf(Written.getType()).holdsReals())
      if (auto Parameter =
              templateParameterOf(Template, Position, Written.getType()))
        spell(Parameter, Written);
  }
}

} // namespace amp
