// Shadows outside expressions: in variables and memory, and in
// structs that are copied.
#include "amp/profile/Reads.h"
#include "instrument/Weaver.h"

#include <clang/AST/Attr.h>

using namespace clang;

namespace amp {
namespace {

/// The member or element expressions that lead to an lvalue within one object,
/// from the lvalue to the object.
SmallVector<const Expr *> pathTo(const Expr &Node) {
  SmallVector<const Expr *> Path = {Node.IgnoreParens()};
  while (true) {
    const Expr *Outer = nullptr;
    if (const auto *Member = dyn_cast<MemberExpr>(Path.back()))
      Outer = Member->isArrow() ? nullptr : Member->getBase()->IgnoreParens();
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Path.back()))
      if (const Expr *Base = Element->getBase()->IgnoreParenImpCasts();
          Base->getType()->isArrayType())
        Outer = Base;
    if (!Outer)
      return Path;
    Path.push_back(Outer);
  }
}

bool hasAddress(const Expr &Node, const ASTContext &Context) {
  const auto *Name = dyn_cast<DeclRefExpr>(pathTo(Node).back());
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Node.isGLValue() && Node.getObjectKind() == OK_Ordinary &&
         !(Name && Name->isNonOdrUse()) &&
         !(Variable && Variable->getStorageClass() == SC_Register &&
           !Context.getLangOpts().CPlusPlus);
}

/// Through a plain pointer, the compiler would assume too much about these.
bool isPunnedOrPacked(const Expr &Node) {
  return llvm::any_of(pathTo(Node), [](const Expr *Step) {
    const auto *Member = dyn_cast<MemberExpr>(Step);
    const auto *Field =
        Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
    return Field && (Field->getParent()->isUnion() ||
                     Field->getParent()->hasAttr<PackedAttr>() ||
                     Field->getParent()->hasAttr<MaxFieldAlignmentAttr>());
  });
}

/// Whether the tokens of an expression are an object of its type, and not what
/// one is made from.
bool isSpelledObject(const Expr &Node, const ASTContext &Context) {
  const Expr *Written = Node.IgnoreUnlessSpelledInSource();
  const auto *Construction = dyn_cast<CXXConstructExpr>(Written);
  return Context.hasSameUnqualifiedType(Written->getType(), Node.getType()) &&
         !isa<InitListExpr, CXXDefaultArgExpr, CXXDefaultInitExpr>(Written) &&
         (!Construction || isa<CXXTemporaryObjectExpr>(Construction));
}

const MaterializeTemporaryExpr *asTemporary(const Expr &Node) {
  const Expr *Inner = &Node;
  while (isa<ImplicitCastExpr, ExprWithCleanups>(Inner) && Inner->isGLValue())
    Inner = cast<Expr>(*Inner->child_begin());
  return dyn_cast<MaterializeTemporaryExpr>(Inner);
}

} // namespace

Weaver::Place Weaver::place(const Expr &Node) {
  Place Found = {.Native = formatOfType(Node.getType())};
  const auto *Name = dyn_cast<DeclRefExpr>(Node.IgnoreParens());
  if (Name) {
    Found.Lvalue = text(*Name);
    const auto *Parameter = dyn_cast<ParmVarDecl>(Name->getDecl());
    if (Parameter && isReal(Parameter->getType()) && !Scope.HasReceived &&
        Parameter->getDeclContext() == Scope.Function)
      Found.Position = Parameter->getFunctionScopeIndex();
    else
      Found.Companion = companionOf(Name->getDecl());
    if (Found.Companion.empty() && !Found.Position && hasAddress(Node, Context))
      Found.Address = "&" + Found.Lvalue;
    return Found;
  }

  visit(&Node, false);
  Found.Lvalue = fmt::format("({})", text(Node));
  if (!hasAddress(Node, Context)) {
    // A compound assignment names the place twice.
    IsUnspelled |= Node.HasSideEffects(Context);
    return Found;
  }
  bool IsTemporary = Node.isXValue();
  Found.Address = temporary(
      fmt::format(
          "{}{}amp_{}_{} *",
          IsTemporary || Node.getType().isConstQualified() ? "const " : "",
          Node.getType().isVolatileQualified() ? "volatile " : "",
          isPunnedOrPacked(Node) ? "loose" : "real", suffixOf(Found.Native)),
      'p');
  step(Found.Address + (IsTemporary ? " = amp_address" : " = &") +
       Found.Lvalue);
  Found.Lvalue = "*" + Found.Address;
  return Found;
}

Weaver::Value Weaver::load(const Place &From, const Expr &Node) {
  Value Read = {hold(From.Native, From.Lvalue), "", From.Native};
  if (!From.Address.empty() && !Options.Perturbs) {
    Read.Shadow = shadow(
        fmt::format("amp_{}load_{}({}, {}{})", takesInline() ? "inline_" : "",
                    suffixOf(From.Native), From.Address, Read.Real,
                    From.Native == Format::Double ? ", " + mark(Node) : ""));
    recordRange(Read, Node);
    return Read;
  }
  if (From.Position)
    Read.Shadow = shadow(fmt::format("amp_peek({}, {}, {})", *From.Position,
                                     codeOf(From.Native), Read.Real));
  else if (!From.Companion.empty()) {
    Read.Shadow = shadow(From.Companion);
    Read.Varies = Found.Varying.contains(From.Companion) ||
                  !Assigned.contains(From.Companion);
  } else
    Read.Shadow =
        fmt::format("AMP_EXACT_{}({})", suffixOf(From.Native), Read.Real);
  return marked(Read, Node);
}

void Weaver::recordRange(const Value &Read, const Expr &Node) {
  if (Options.RecordsReads)
    step(fmt::format("amp_note_read({}, {})",
                     site(Node, Operation::Convert, Read.Native, ReadName),
                     Read.Real));
}

/// Makes a read a load site.
Weaver::Value Weaver::marked(Value Read, const Expr &Node) {
  recordRange(Read, Node);
  if (Read.Native != Format::Double)
    return Read;
  if (!Options.Perturbs) {
    step(fmt::format("amp_{}read({}, {})",
                     Scope.Loop && Scope.Loop->IsInlined ? "inline_" : "",
                     mark(Node), Read.Real));
    return Read;
  }
  return {hold(Read.Native, switched(Read.Real, Read.Native, Node)), "",
          Read.Native};
}

void Weaver::storeShadow(const Place &To, const Value &Stored) {
  if (!To.Companion.empty()) {
    if (Stored.Varies || !Assigned.insert(To.Companion).second)
      Found.Varying.insert(To.Companion);
    shadowStep(To.Companion + " = " + Stored.Shadow);
  } else if (!To.Address.empty())
    shadowStep(fmt::format("amp_{}store_{}({}, {}, {})",
                           takesInline() ? "inline_" : "", suffixOf(To.Native),
                           To.Address, Stored.Real, Stored.Shadow));
}

/// As a string literal; empty if there is nothing to send.
std::string Weaver::layout(QualType Type, const Stmt &Use) {
  const LangOptions &Language = Context.getLangOpts();
  std::optional<std::string> Layout = layoutOf(Type, Context);
  if (Layout == "" || Options.Perturbs)
    return {};
  if (Layout && Language.CPlusPlus == Language.CPlusPlus11)
    return stringLiteral(*Layout);
  list(Use, Layout ? "before C++11, a copied object leaves its shadows behind"
                   : "an object over 4096 bytes leaves its shadows behind");
  return {};
}

/// Puts the shadows of a value in transit, for whoever gives it an address.
/// Functions and constructors do that for their results themselves.
void Weaver::produce(const Expr &Outer) {
  const Expr &Node = *Outer.IgnoreParens();
  if (Node.isPRValue() && isReal(Node.getType()))
    return root(Node, passing(-1));
  if (Node.isGLValue() || isUnexpanded(Node) ||
      layout(Node.getType(), Node).empty())
    return visit(&Node, false);

  const auto *Cast = dyn_cast<CastExpr>(&Node);
  const auto *Construction = dyn_cast<CXXConstructExpr>(&Node);
  if (Cast && Cast->getCastKind() == CK_LValueToRValue) {
    send(*Cast->getSubExpr());
  } else if (Construction && Construction->getConstructor()->isTrivial() &&
             Construction->getNumArgs() == 1) {
    send(*Construction->getArg(0));
  } else if (const auto *Choice = dyn_cast<ConditionalOperator>(&Node)) {
    visit(Choice->getCond(), false);
    produce(*Choice->getTrueExpr());
    produce(*Choice->getFalseExpr());
  } else if (Cast || isa<InitListExpr, CompoundLiteralExpr, ExprWithCleanups,
                         CXXParenListInitExpr>(Node)) {
    for (const Expr *Part : distinctChildren(Node))
      produce(*Part);
  } else {
    visit(&Node, false);
  }
}

/// As `produce`, for an object that is about to be copied.
void Weaver::send(const Expr &Object) {
  if (const MaterializeTemporaryExpr *Temporary = asTemporary(Object))
    return produce(*Temporary->getSubExpr());
  if (const auto *Literal =
          dyn_cast<CompoundLiteralExpr>(Object.IgnoreParens()))
    return produce(*Literal->getInitializer());
  visit(&Object, false);
  std::string Layout = layout(Object.getType(), Object);
  if (Layout.empty() || !hasAddress(Object, Context) ||
      !isSpelledObject(Object, Context))
    return;
  TokenRange Range = range(Object.getSourceRange());
  if (Context.getLangOpts().CPlusPlus)
    Edits.wrap(Range, "amp_sent((", "), " + Layout + ")");
  else
    Edits.wrap(Range,
               fmt::format("(*(__typeof__({}) *)amp_send(&(",
                           original(Object.getSourceRange())),
               "), " + Layout + "))");
}

/// Temporaries, and C's assignment of structs.
bool Weaver::visitObject(const Expr &Node) {
  const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(&Node);
  const auto *Binary = dyn_cast<BinaryOperator>(&Node);
  if (Temporary ? Temporary->getStorageDuration() != SD_FullExpression ||
                      !(isReal(Node.getType())
                            ? !isa<InitListExpr, CXXDefaultArgExpr>(
                                  Temporary->getSubExpr()->IgnoreImplicit())
                            : Node.getType()->isRecordType() &&
                                  isSpelledObject(Node, Context))
                : !Binary || Binary->getOpcode() != BO_Assign ||
                      !Node.getType()->isRecordType() ||
                      !hasAddress(*Binary->getLHS(), Context))
    return false;
  std::string Layout = layout(Node.getType(), Node);
  if (Layout.empty())
    return false;
  if (Temporary) {
    produce(*Temporary->getSubExpr());
    Edits.wrap(range(Node.getSourceRange()), "amp_adopted((",
               "), " + Layout + ")");
    return true;
  }
  const Expr &Target = *Binary->getLHS();
  visit(&Target, false);
  produce(*Binary->getRHS());
  std::string Name = fmt::format("amp_p{}", ++Temporaries);
  Edits.replace(range(Node.getSourceRange()),
                fmt::format("({{ __typeof__({0}) *{1}; *({1} = &({2})) = {3}; "
                            "amp_adopt({1}, {4}); *{1}; }})",
                            original(Target.getSourceRange()), Name,
                            text(Target), text(*Binary->getRHS()), Layout));
  return true;
}

/// A block that gives a variable the shadows of its constants, or nothing.
std::string Weaver::presets(const VarDecl &Variable) {
  std::string Table;
  for (const Preset &Next : presetsOf(*Variable.getInit(), Context))
    Table +=
        fmt::format("{{{}, {}, {:.17e}, {:.17e}}},", Next.Offset,
                    codeOf(Next.Native), Next.Error.Error, Next.Error.Rest);
  if (Table.empty() || Options.Perturbs)
    return {};
  return fmt::format("{{ static const AmpPreset amp_table[] = {{{}}}; "
                     "amp_enter(); amp_preset({}, amp_table, "
                     "sizeof amp_table / sizeof *amp_table); }}",
                     Table, addressOf(Variable));
}

std::string Weaver::addressOf(const VarDecl &Variable) const {
  return (Context.getLangOpts().CPlusPlus ? "__builtin_addressof(" : "(&") +
         Variable.getNameAsString() + ")";
}

void Weaver::global(const VarDecl &Variable) {
  const Expr *Initialiser = Variable.getInit();
  if (!isa<VarTemplateSpecializationDecl>(Variable) && lambdasIn(Initialiser))
    return;
  if (!Initialiser->isEvaluatable(Context) &&
      !Initialiser->isConstantInitializer(const_cast<ASTContext &>(Context),
                                          false))
    return leaveNative(Initialiser, "it initialises a global");
  std::optional<TokenRange> Range = List.rangeOf(Variable.getSourceRange());
  bool IsNamedConstant = isReal(Variable.getType()) &&
                         Variable.getType().isConstQualified() &&
                         !Variable.isExternallyVisible();
  if (!Range || IsNamedConstant || Variable.isStaticDataMember() ||
      Variable.isOutOfLine() || !Variable.getIdentifier() ||
      Variable.getType()->isReferenceType() ||
      isa<VarTemplateSpecializationDecl>(Variable))
    return;
  std::string Block = presets(Variable);
  if (Block.empty())
    return;
  // Other declarators may follow, and theirs may be lambdas.
  unsigned End = Range->Last + 1;
  for (int Depth = 0; List.Tokens[End].Text != ";" || Depth; ++End)
    Depth += (List.Tokens[End].Text == "{") - (List.Tokens[End].Text == "}");
  Edits.wrap({End, End}, "",
             fmt::format(" __attribute__((__constructor__(102))) static void "
                         "amp_preset{}(void) {}",
                         Range->Last, Block));
}

void Weaver::addCompanion(const VarDecl &Variable) {
  if (!Scope.HasBlock)
    Found.Escaped.insert(&Variable);
  if (std::string Name = companionOf(&Variable); !Name.empty())
    Scope.Declarations += fmt::format(" AmpShadow {} = AMP_EXACT_d(0);", Name);
}

Weaver::Place Weaver::placeOf(const VarDecl &Variable) {
  Place Found = {Variable.getNameAsString(), formatOfType(Variable.getType()),
                 companionOf(&Variable)};
  if (Found.Companion.empty() && (Variable.getStorageClass() != SC_Register ||
                                  Context.getLangOpts().CPlusPlus))
    Found.Address = "&" + Found.Lvalue;
  return Found;
}

/// Gives the statements to put after the declaration, where that `CanFollow`.
std::string Weaver::declare(const VarDecl &Variable, bool CanFollow) {
  addCompanion(Variable);
  const Expr *Initialiser = Variable.getInit();
  if (!Initialiser)
    return {};
  QualType Type = Variable.getType();
  bool IsStatic = Variable.hasGlobalStorage();
  // The arithmetic in a table of constants needs switches, but no shadows.
  bool IsTable = isa<InitListExpr>(Initialiser) && !Type->isScalarType() &&
                 !Options.Perturbs;
  if (Variable.isConstexpr() ||
      ((IsStatic || (IsTable && !inConstexpr())) &&
       Initialiser->isConstantInitializer(const_cast<ASTContext &>(Context),
                                          Type->isReferenceType()))) {
    if (lambdasIn(Initialiser) || inConstexpr() || Type->isReferenceType() ||
        !Variable.getIdentifier() ||
        (Type->isScalarType() && Type.isConstQualified()) ||
        Variable.getStorageClass() == SC_Register)
      return {};
    std::string Block = presets(Variable);
    if (IsStatic)
      return Block.empty() ? ""
                           : " { static char amp_set; if (!amp_set) " + Block +
                                 " amp_set = 1; }";
    if (layoutOf(Type, Context) == "")
      return {};
    return statement(fmt::format("amp_clear({}, sizeof {})",
                                 addressOf(Variable),
                                 Variable.getName().str())) +
           Block;
  }
  if (Context.getLangOpts().CPlusPlus &&
      Variable.isUsableInConstantExpressions(Context)) {
    if (!lambdasIn(Initialiser))
      escape(Initialiser);
    return {};
  }

  // A variable whose type is deduced cannot be named in its initialiser.
  if (isReal(Type) &&
      (!Type->getContainedDeducedType() || !companionOf(&Variable).empty())) {
    root(*Initialiser, [&](const Value &Initial) {
      storeShadow(placeOf(Variable), Initial);
      return Initial.Real;
    });
    return {};
  }
  if (const MaterializeTemporaryExpr *Temporary = asTemporary(*Initialiser))
    Initialiser = Temporary->getSubExpr();
  const auto *Construction = dyn_cast<CXXConstructExpr>(Initialiser);
  bool LeavesUnset = Construction && !Construction->getNumArgs() &&
                     Construction->getConstructor()->isTrivial();
  std::string Layout;
  if (CanFollow && !IsStatic && !LeavesUnset && Initialiser->isPRValue() &&
      Variable.getIdentifier() && Variable.getStorageClass() != SC_Register &&
      Context.hasSameUnqualifiedType(Type.getNonReferenceType(),
                                     Initialiser->getType()))
    Layout = layout(Initialiser->getType(), *Initialiser);
  if (Layout.empty()) {
    visit(Initialiser, false);
    return {};
  }
  produce(*Initialiser);
  return statement(
      fmt::format("amp_adopt({}, {})", addressOf(Variable), Layout));
}

} // namespace amp
