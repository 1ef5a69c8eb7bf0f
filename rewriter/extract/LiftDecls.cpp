// Lifts variables, fields and functions, each once for all units.
#include "extract/Lifter.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Index/USRGeneration.h>
#include <clang/Lex/Lexer.h>

using clang::FunctionDecl;
using clang::QualType;
using llvm::dyn_cast;
using llvm::StringRef;

namespace amp {
namespace {

bool isClockType(QualType Written) {
  const auto *Alias = Written->getAs<clang::TypedefType>();
  return Alias && (Alias->getDecl()->getName() == "clock_t" ||
                   Alias->getDecl()->getName() == "time_t");
}

llvm::SmallVector<QualType> parameterTypesOf(const FunctionDecl &Declared) {
  return llvm::map_to_vector(
      Declared.parameters(),
      [](const clang::ParmVarDecl *Parameter) { return Parameter->getType(); });
}

/// The name by which its callers know it.
std::string givenNameOf(const FunctionDecl &Declared) {
  std::string Plain = plainNameOf(Declared);
  StringRef Name = Plain;
  if (clang::isLambdaCallOperator(&Declared) && Name.consume_back("operator()"))
    return Name.str() + "lambda";
  // Clang's <tgmath.h> has overloads behind its macros.
  Name.consume_front("__tg_");
  return Name.str();
}

/// Whether it takes and gives one real type by value, as libm's functions do.
bool isUniformlyReal(const FunctionDecl &Declared) {
  clang::ASTContext &Context = Declared.getASTContext();
  return Declared.getReturnType()->isRealFloatingType() &&
         !Declared.param_empty() && !Declared.isCXXClassMember() &&
         llvm::all_of(parameterTypesOf(Declared), [&](QualType Parameter) {
           return Context.hasSameUnqualifiedType(Parameter,
                                                 Declared.getReturnType());
         });
}

} // namespace

std::string plainNameOf(const clang::NamedDecl &Declared) {
  std::string Name = Declared.getNameAsString();
  for (const clang::DeclContext *Scope = Declared.getDeclContext(); Scope;
       Scope = Scope->getParent()) {
    const auto *Named = dyn_cast<clang::NamedDecl>(Scope);
    if (Named && Named->getIdentifier() && !Scope->isInlineNamespace())
      Name = Named->getNameAsString() + "::" + Name;
  }
  return Name;
}

Lifter::Lifter(ProgramIndex &Index, const Compilation &Unit,
               clang::ASTContext &Context)
    : Index(Index), P(Index.P), Unit(Unit), Context(Context),
      Sources(Context.getSourceManager()), Map(Sources, Index.Root) {
  for (StringRef Flag : Unit.Flags) {
    if (Flag.starts_with("-D") || Flag.starts_with("-U"))
      Configuration += Flag;
    if (Flag.consume_front("-Werror=") || Flag.consume_front("-W")) {
      P.WarnsOnWidening |= Flag == "everything" || Flag == "double-promotion";
      P.WarnsOnIntegerToFloat |= Flag == "everything" || Flag == "conversion";
    }
  }
}

std::string Lifter::keyOf(const clang::NamedDecl &Declared) {
  llvm::SmallString<128> Key;
  if (clang::index::generateUSRForDecl(&Declared, Key))
    Key = fmt::format("{}", static_cast<const void *>(&Declared));
  // C gives a struct no linkage, yet units share it by name.
  if (!Declared.isExternallyVisible() && !llvm::isa<clang::TagDecl>(Declared))
    Key += fmt::format(" {:x} {} {}",
                       Map.hashOf(Declared.getCanonicalDecl()->getLocation()),
                       Unit.Source.string(), Configuration);
  return Key.str().str();
}

Id<Decl> Lifter::declare(Id<Decl> &Known, Decl New, QualType Written) {
  New.Ty = typeOf(Written);
  New.IsReference = Written->isReferenceType();
  New.IsRestrict = Written.isRestrictQualified();
  New.IsClockType = isClockType(Written);
  Format Real = New.Ty.Real;
  if (!Known)
    Known = P.Decls.add(std::move(New));
  Decl &D = P.Decls[Known];
  if (D.Ty.Real != Real)
    D.Pin = "units declare it with different types";
  for (QualType Part = Written.getNonReferenceType(); !Part.isNull();
       Part = Part->getPointeeType()) {
    Part = Context.getBaseElementType(Part);
    if (Part.isVolatileQualified())
      D.Pin = "it is volatile";
  }
  return Known;
}

void Lifter::declareSignature(Id<Function> Owner, QualType Result,
                              llvm::ArrayRef<QualType> Parameters) {
  Function &F = P.Functions[Owner];
  // A C declaration may leave its parameters out.
  F.Parameters.resize(std::max(F.Parameters.size(), Parameters.size()));
  declare(F.Result, {.Kind = DeclKind::Result, .Owner = Owner}, Result);
  for (auto [Position, Written] : llvm::enumerate(Parameters)) {
    // Lifting the type can come back here, so hold no reference into the list.
    Id<Decl> Known = F.Parameters[Position];
    F.Parameters[Position] =
        declare(Known, {.Kind = DeclKind::Parameter, .Owner = Owner}, Written);
  }
}

void Lifter::spellDeclarator(Id<Decl> Declared,
                             const clang::DeclaratorDecl &Written) {
  Decl &D = P.Decls[Declared];
  if (!D.Ty.holdsReals())
    return;
  if (!inProject(Written.getLocation()) || !Written.getTypeSourceInfo()) {
    D.Pin = "it is declared outside the project";
    return;
  }
  if (!Written.getLexicalDeclContext()->isFunctionOrMethod() &&
      !llvm::isa<clang::ParmVarDecl>(Written))
    splitDeclarationsOf(*Written.getLexicalDeclContext());
  if (Id<Spelling> Own = Declarators.lookup(&Written))
    D.Spellings.push_back(Own);
  else
    spell(Declared, Written.getTypeSourceInfo()->getTypeLoc());
}

Id<Decl> Lifter::declOf(const clang::ValueDecl &Declared) {
  if (Id<Decl> Known = Decls.lookup(Declared.getCanonicalDecl()))
    return Known;
  if (const auto *Parameter = dyn_cast<clang::ParmVarDecl>(&Declared))
    if (const auto *Owner = dyn_cast<FunctionDecl>(Parameter->getDeclContext()))
      if (llvm::is_contained(Owner->parameters(), Parameter))
        return P.Functions[functionOf(*Owner)]
            .Parameters[Parameter->getFunctionScopeIndex()];

  Decl New{.Name = Declared.getNameAsString(),
           .Where = placeOf(Declared.getLocation())};
  const auto *Variable = dyn_cast<clang::VarDecl>(&Declared);
  const auto *Field = dyn_cast<clang::FieldDecl>(&Declared);
  Id<Decl> Local, *Known = &Local;
  if (Field) {
    New.Kind = DeclKind::Field;
    if (Field->isBitField())
      New.Pin = "it is a bit-field";
    New.Name = P.Records[recordOf(*Field->getParent())].Name + "::" + New.Name;
    Known = &Index.Decls[fmt::format("{}.{}", keyOf(*Field->getParent()),
                                     Field->getFieldIndex())];
  } else if (Variable && Variable->hasLinkage()) {
    New.Kind = DeclKind::Global;
    New.IsDefined = false;
    New.IsExternal = Variable->isExternallyVisible();
    Known = &Index.Decls[keyOf(*Variable)];
  } else {
    New.Kind =
        Variable && Variable->isStaticLocal() ? DeclKind::Global : New.Kind;
    New.Owner = Current;
  }
  Id<Decl> Lifted = declare(*Known, std::move(New), Declared.getType());
  Decls[Declared.getCanonicalDecl()] = Lifted;

  Decl &D = P.Decls[Lifted];
  if (Variable) {
    for (const clang::VarDecl *Again : Variable->redecls()) {
      spellDeclarator(Lifted, *Again);
      if (Again->isThisDeclarationADefinition() || Again->hasInit()) {
        D.IsDefined = true;
        D.IsExported |= D.IsExternal && Unit.InSharedLibrary;
        D.Where = placeOf(Again->getLocation());
      }
    }
  } else if (Field) {
    spellDeclarator(Lifted, *Field);
  } else {
    D.Pin = "its type is not written where a patch can change it";
  }
  return Lifted;
}

Id<Record> Lifter::recordOf(const clang::RecordDecl &Declared) {
  if (Id<Record> Known = Records.lookup(Declared.getCanonicalDecl()))
    return Known;
  Id<Record> &Known = Index.Records[keyOf(Declared)];
  if (!Known) {
    const clang::NamedDecl *Alias = Declared.getTypedefNameForAnonDecl();
    Known =
        P.Records.add({.Name = (Alias ? Alias : &Declared)->getNameAsString(),
                       .IsUnion = Declared.isUnion()});
  }
  Records[Declared.getCanonicalDecl()] = Known;

  const clang::RecordDecl *Defined = Declared.getDefinition();
  if (!Defined)
    return Known;
  Record &R = P.Records[Known];
  auto Contain = [&](QualType Part) {
    if (Id<Record> Inner = typeOf(Part).Struct)
      R.Parts.insert(Inner);
  };
  const auto *Class = dyn_cast<clang::CXXRecordDecl>(Defined);
  if (!inProject(Defined->getLocation())) {
    // A library's template may hold the project's structs.
    if (const auto *Instance =
            dyn_cast<clang::ClassTemplateSpecializationDecl>(Defined))
      for (const auto &Argument : Instance->getTemplateArgs().asArray())
        if (Argument.getKind() == clang::TemplateArgument::Type)
          Contain(Argument.getAsType());
  } else if (!Class || !Class->isLambda()) {
    for (const clang::FieldDecl *Field : Defined->fields()) {
      R.Fields.insert(declOf(*Field));
      Contain(Field->getType());
    }
    if (Class)
      for (const clang::CXXBaseSpecifier &Base : Class->bases())
        Contain(Base.getType());
  }
  return Known;
}

Role Lifter::roleOf(const FunctionDecl &Declared, StringRef Name) {
  const FunctionDecl *Defined = Declared.getDefinition();
  bool IsLibrary = Declared.getBuiltinID() ||
                   !inProject(Declared.getFirstDecl()->getLocation());
  if (!IsLibrary || (Defined && inProject(Defined->getLocation())))
    return Role::Unknown;
  Role Does = roleOfLibraryFunction(Name);
  auto IsNumber = [](QualType Part) {
    return Part.getNonReferenceType()->isRealType();
  };
  auto IsComplex = [](QualType Part) {
    const auto *Class = Part.getNonReferenceType()->getAsCXXRecordDecl();
    return Class && plainNameOf(*Class) == "std::complex";
  };
  if (Does != Role::AnyFormat && Declared.isInStdNamespace() &&
      (IsComplex(Declared.getReturnType()) ||
       llvm::any_of(parameterTypesOf(Declared), IsComplex)))
    return Role::Container;
  // `std::max` also takes lists and comparators.
  if (Does == Role::Math &&
      !(typeOf(Declared.getReturnType()).isReal() &&
        llvm::all_of(parameterTypesOf(Declared), IsNumber)))
    return Role::Unknown;
  return Does;
}

void Lifter::pinFunction(Id<Function> Pinned, const std::string &Reason) {
  const Function &F = P.Functions[Pinned];
  for (Id<Decl> Part : F.Parameters)
    P.Decls[Part].Pin = Reason;
  P.Decls[F.Result].Pin = Reason;
}

void Lifter::judgeOverloads(Id<Function> Judged, const FunctionDecl &Written) {
  auto Alike = [&](QualType A, QualType B) {
    auto IsNumeric = [&](QualType Part) {
      return typeOf(Part).holdsReals() ||
             typeOf(Part).Kind == TypeKind::Integer;
    };
    return Context.hasSameType(A, B) ||
           (IsNumeric(A) && IsNumeric(B) &&
            typeOf(A).Indirections == typeOf(B).Indirections &&
            typeOf(A).Real != typeOf(B).Real);
  };
  for (const clang::NamedDecl *Sibling :
       Written.getDeclContext()->getRedeclContext()->lookup(
           Written.getDeclName())) {
    const FunctionDecl *Other = Sibling->getUnderlyingDecl()->getAsFunction();
    if (!Other || Other->getNumParams() != Written.getNumParams() ||
        clang::declaresSameEntity(Other, &Written) ||
        clang::declaresSameEntity(Sibling, Written.getPrimaryTemplate()))
      continue;
    auto Ours = parameterTypesOf(Written), Theirs = parameterTypesOf(*Other);
    if (!Other->isTemplated() &&
        (!llvm::all_of_zip(Ours, Theirs, Alike) ||
         llvm::all_of_zip(Ours, Theirs, [&](QualType A, QualType B) {
           return Context.hasSameType(A, B);
         })))
      continue;
    Overloaded.insert(Judged);
    P.Functions[Judged].IsCopyable = false;
    pinFunction(Judged, "it has overloads that differ in their number types");
    if (isUniformlyReal(Written) && isUniformlyReal(*Other) &&
        typeOf(Written.getReturnType()).Real != Format::Wider &&
        typeOf(Other->getReturnType()).Real != Format::Wider)
      P.Functions[Judged].Does = Role::Math;
  }
}

void Lifter::spellFunction(Id<Function> Spelled, const FunctionDecl &Written) {
  const Function &F = P.Functions[Spelled];
  // What a template leaves open is spelled by its instance.
  if (!Written.getDeclaredReturnType()->isDependentType()) {
    if (clang::FunctionTypeLoc Whole = Written.getFunctionTypeLoc())
      spell(F.Result, Whole.getReturnLoc());
    else
      pinFunction(Spelled, "it is declared through a typedef");
  }
  // In C++11, a lambda has this in the place of `auto`.
  P.Decls[F.Result].IsDeduced |=
      Written.getDeclaredReturnType() == Context.DependentTy;
  if (llvm::isa<clang::CXXConversionDecl>(Written))
    pinFunction(Spelled, "it is a conversion operator");
  bool Names = Written.isThisDeclarationADefinition();
  if (Names || !P.Decls[F.Result].Where)
    P.Decls[F.Result].Where = placeOf(Written.getLocation());
  for (auto [Parameter, Declared] :
       llvm::zip(Written.parameters(), F.Parameters)) {
    Decl &D = P.Decls[Declared];
    if (Names || !D.Where) {
      D.Name = Parameter->getNameAsString();
      D.Where = placeOf(Parameter->getLocation());
    }
    if (!Parameter->getType()->isDependentType())
      spellDeclarator(Declared, *Parameter);
  }
}

Declaration Lifter::textOf(const FunctionDecl &Written) {
  if (Written.isCXXClassMember() || Written.isTemplateInstantiation() ||
      !Written.getIdentifier() || Written.getLocation().isMacroID() ||
      Written.getQualifier() || Written.getFriendObjectKind())
    return {};
  clang::SourceLocation Last =
      Sources.getExpansionRange(Written.getEndLoc()).getEnd();
  if (!Written.doesThisDeclarationHaveABody()) {
    auto Next =
        clang::Lexer::findNextToken(Last, Sources, Context.getLangOpts());
    if (!Next || Next->isNot(clang::tok::semi))
      return {};
    Last = Next->getLocation();
  }
  Declaration Text{
      spanInFile(Sources.getExpansionLoc(Written.getBeginLoc()), Last),
      outermostSpanOf(Written.getLocation())};
  // `double x, f(void);` declares more than the function.
  bool IsAlone = Text.Extent && Text.Name &&
                 !StringRef(P.textOf({Text.Extent.File, Text.Extent.Begin,
                                      Text.Name.Begin}))
                      .contains(',');
  return IsAlone ? Text : Declaration();
}

Id<Function> Lifter::functionOf(const FunctionDecl &Declared) {
  if (Id<Function> Known = Functions.lookup(Declared.getCanonicalDecl()))
    return Known;
  Id<Function> &Known = Index.Functions[keyOf(Declared)];
  if (!Known) {
    std::string Name = givenNameOf(Declared);
    Known = P.Functions.add({.Name = Name,
                             .Does = roleOf(Declared, Name),
                             .IsExternal = Declared.isExternallyVisible()});
  }
  Functions[Declared.getCanonicalDecl()] = Known;
  const FunctionDecl &Latest = *Declared.getMostRecentDecl();
  declareSignature(Known, Latest.getReturnType(), parameterTypesOf(Latest));

  Function &F = P.Functions[Known];
  bool IsOurs =
      llvm::all_of(Declared.redecls(), [&](const FunctionDecl *Again) {
        return inProject(Again->getLocation()) && !Again->isImplicit();
      });
  // The compiler makes these from the types that they are given.
  F.FollowsLayout |=
      Declared.isDefaulted() ||
      (!IsOurs && (Declared.isTemplateInstantiation() || Declared.hasBody()));
  const auto *Method = dyn_cast<clang::CXXMethodDecl>(&Declared);
  if (Method)
    F.Class = recordOf(*Method->getParent());
  F.IsCopyable &= IsOurs;
  if (!IsOurs) {
    pinFunction(
        Known,
        fmt::format("it meets `{}`, which is outside the project", F.Name));
    return Known;
  }
  for (const FunctionDecl *Again : Declared.redecls()) {
    spellFunction(Known, *Again);
    Declaration Text = textOf(*Again);
    F.Declarations.insert(Text);
    F.IsCopyable &= Text.Extent && Text.Name;
  }
  if (const FunctionDecl *Pattern = Declared.getTemplateInstantiationPattern())
    for (const FunctionDecl *Again : Pattern->redecls())
      if (Again->getNumParams() == Declared.getNumParams())
        spellFunction(Known, *Again);
  if (Unit.IsCxx)
    judgeOverloads(Known, Declared);
  // A definition with its parameters' types after the list takes floats as
  // doubles.
  if (!Unit.IsCxx && !F.Parameters.empty() && !Declared.hasWrittenPrototype())
    pinFunction(Known, fmt::format("`{}` has no prototype", F.Name));
  if (Method) {
    if (Method->getOverloadedOperator() == clang::OO_Call)
      P.Records[F.Class].CallOperators.insert(Known);
    for (const clang::CXXMethodDecl *Base : Method->overridden_methods())
      P.Functions[functionOf(*Base)].Overriders.insert(Known);
  }
  return Known;
}

} // namespace amp
