// Lifts types, and traces each written float or double to the places that
// choose it.
#include "extract/Lifter.h"

#include <clang/AST/TypeLoc.h>
#include <clang/Lex/Lexer.h>

using clang::QualType;
using clang::TypeLoc;
using llvm::dyn_cast;
using llvm::StringRef;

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

/// Whether the token is a copy of an argument, which a macro of Clang's
/// <tgmath.h> makes only to learn its type.
bool isTypeProbe(clang::SourceLocation Token,
                 const clang::ASTContext &Context) {
  const clang::SourceManager &Sources = Context.getSourceManager();
  for (; Sources.isMacroArgExpansion(Token);
       Token = Sources.getImmediateSpellingLoc(Token))
    if (clang::Lexer::getImmediateMacroName(
            Sources.getImmediateExpansionRange(Token).getBegin(), Sources,
            Context.getLangOpts())
            .starts_with("__tg_promote"))
      return true;
  return false;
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
  if (Parameter->hasDefaultArgument() || Parameter->isParameterPack() ||
      isSpecialisedByHand(*Template))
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

void Lifter::splitDeclarators(llvm::ArrayRef<const clang::Decl *> Group) {
  std::vector<Span> Gaps; // From each comma to the declarator after it.
  for (const clang::Decl *Member : Group) {
    if (!llvm::isa<clang::VarDecl, clang::FieldDecl>(Member) ||
        Member->getLocation().isMacroID() ||
        !typeOf(llvm::cast<clang::ValueDecl>(Member)->getType()).holdsReals())
      return;
    auto After = [&](clang::SourceLocation Token) {
      return clang::Lexer::findNextToken(
          Sources.getExpansionRange(Token).getEnd(), Sources,
          Context.getLangOpts());
    };
    auto Ending = After(Member->getEndLoc());
    bool IsLast = Member == Group.back();
    if (!Ending || !Ending->is(IsLast ? clang::tok::semi : clang::tok::comma))
      return;
    if (IsLast)
      break;
    auto Next = After(Ending->getLocation());
    if (!Next || Next->is(clang::tok::hash))
      return;
    Gaps.push_back(placeOf(Ending->getLocation()));
    Gaps.back().End = placeOf(Next->getLocation()).Begin;
  }

  const auto &First = *llvm::cast<clang::DeclaratorDecl>(Group.front());
  Id<Spelling> Previous =
      leafOf(First.getTypeSourceInfo()->getTypeLoc()).Spelled;
  Span Head = placeOf(Sources.getExpansionLoc(First.getBeginLoc()));
  Head.End = placeOf(First.getLocation()).Begin;
  if (!Previous || !Head.contains(P.Spellings[Previous].Where))
    return;
  const Spelling &Name = P.Spellings[Previous];
  StringRef Text = P.Files[Head.File].Text;
  StringRef Before = Text.slice(Head.Begin, Name.Where.Begin);
  StringRef After = Text.slice(Name.Where.End, Head.End);
  After = After.take_front(After.find_first_of("*&(", After.rfind('>') + 1));
  After = After.rtrim();
  if ((Before + After).str().find_first_of("/#\n") != std::string::npos)
    return;

  size_t LineStart = Text.take_front(Head.Begin).rfind('\n') + 1;
  StringRef Indent = Text.drop_front(LineStart).take_while(
      [](char C) { return C == ' ' || C == '\t'; });
  for (auto [Member, Gap] : llvm::zip(Group.drop_front(), Gaps)) {
    std::string Comments = Text.slice(Gap.Begin + 1, Gap.End).rtrim().str();
    // The printer gives each line the file's end.
    std::erase(Comments, '\r');
    Declarators[Member] = Previous = intern(
        {SpellingKind::Declarator, Gap, Name.Real, Previous,
         (";" + Comments + "\n" + Indent + Before).str(), (After + " ").str()});
  }
}

void Lifter::splitDeclarationsOf(const clang::DeclContext &Scope) {
  if (!SplitScopes.insert(&Scope).second)
    return;
  std::vector<const clang::Decl *> Members(Scope.decls_begin(),
                                           Scope.decls_end());
  for (llvm::ArrayRef Rest = Members; !Rest.empty();) {
    auto Group = Rest.take_while([&](const clang::Decl *Member) {
      return Member->getBeginLoc() == Rest.front()->getBeginLoc();
    });
    if (Group.size() > 1 && inProject(Group.front()->getLocation()))
      splitDeclarators(Group);
    Rest = Rest.drop_front(Group.size());
  }
}

constexpr const char *UnknownUse = "it is used in a way that we cannot follow";

bool Lifter::isClaimed(clang::SourceLocation Token) const {
  clang::SourceLocation Written = Sources.getExpansionLoc(Token);
  auto Next = Repeated.upper_bound(Written);
  return Claimed.contains(Token) || isTypeProbe(Token, Context) ||
         (Next != Repeated.begin() && !(std::prev(Next)->second < Written));
}

void Lifter::pinUnlessClaimed(TypeLoc Name) {
  if (isClaimed(Name.getEndLoc()) || !typeOf(Name.getType()).holdsReals())
    return;
  Leaf Found = leafOf(Name);
  if (Found.Spelled)
    P.Spellings[Found.Spelled].Pin = UnknownUse;
}

void Lifter::pinUnlessClaimed(clang::SourceLocation Keyword, Format Real) {
  if (!isClaimed(Keyword))
    if (Id<Spelling> Spelled = spellingOf(Keyword, Real, {}))
      P.Spellings[Spelled].Pin = UnknownUse;
}

void Lifter::pinUnlessClaimed(clang::SourceLocation Use,
                              const clang::ValueDecl &Of) {
  if (isClaimed(Use) || !inProject(Of.getLocation()) || Of.isImplicit() ||
      Of.isTemplated())
    return;
  if (const auto *Called = dyn_cast<clang::FunctionDecl>(&Of))
    pinFunction(functionOf(*Called), UnknownUse);
  else if (typeOf(Of.getType()).holdsReals())
    P.Decls[declOf(Of)].Pin = UnknownUse;
}

void Lifter::pinPasted(clang::SourceLocation Word, Format Real) {
  Id<Spelling> Spelled;
  if (Real != Format::None)
    Spelled = spellingOf(Word, Real, {});
  else if (auto Known = Index.Spellings.find(outermostSpanOf(Word));
           Known != Index.Spellings.end())
    Spelled = Known->second;
  for (; Spelled; Spelled = P.Spellings[Spelled].Source)
    P.Spellings[Spelled].Pin =
        "a macro pastes its type's name into another word";
}

void Lifter::pinSignature(QualType Written, const char *Reason) {
  pinFunction(typeOf(Written).Signature, Reason);
}

} // namespace amp
