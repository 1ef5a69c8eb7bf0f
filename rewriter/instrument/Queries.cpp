#include "instrument/Queries.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Lex/Lexer.h>
#include <clang/Sema/SemaInternal.h>
#include <clang/Sema/Template.h>

using namespace clang;
using llvm::APFloat;

namespace amp {
namespace {

constexpr auto Nearest = APFloat::rmNearestTiesToEven;

/// With the number of their operands.
constexpr std::pair<StringRef, unsigned> LibmFunctions[] = {
#define AMP_FUNCTION(Name, Operands, Mpfr) {#Name, Operands},
#include "Functions.def"
};

APFloat converted(APFloat Value, const llvm::fltSemantics &To) {
  bool Ignored;
  Value.convert(To, Nearest, &Ignored);
  return Value;
}

std::optional<APFloat> asWritten(const FloatingLiteral &Literal,
                                 const ASTContext &Context) {
  const SourceManager &Sources = Context.getSourceManager();
  SmallString<32> Buffer;
  std::string Digits =
      Lexer::getSpelling(Sources.getSpellingLoc(Literal.getLocation()), Buffer,
                         Sources, Context.getLangOpts())
          .rtrim("fFlL")
          .str();
  llvm::erase(Digits, '\'');
  APFloat Value(APFloat::IEEEquad());
  if (llvm::errorToBool(Value.convertFromString(Digits, Nearest).takeError()))
    return std::nullopt;
  return Value;
}

/// The value in quadruple precision, with no rounding to the program's types.
std::optional<APFloat> exactValue(const Expr &Node, const ASTContext &Context,
                                  unsigned Depth = 0) {
  const Expr *Bare = Node.IgnoreParens();
  auto Exact = [&](const Expr *Part) {
    return exactValue(*Part, Context, Depth + 1);
  };
  if (Depth > 200 || Bare->isValueDependent())
    return std::nullopt;
  if (Bare->getType()->isIntegralOrEnumerationType()) {
    std::optional<llvm::APSInt> Integer = Bare->getIntegerConstantExpr(Context);
    if (!Integer)
      return std::nullopt;
    APFloat Value(APFloat::IEEEquad());
    Value.convertFromAPInt(*Integer, Integer->isSigned(), Nearest);
    return Value;
  }
  if (!Bare->getType()->isRealFloatingType())
    return std::nullopt;
  if (const auto *Literal = dyn_cast<FloatingLiteral>(Bare))
    return asWritten(*Literal, Context);
  if (const auto *Cast = dyn_cast<CastExpr>(Bare))
    return Exact(Cast->getSubExpr());
  if (const auto *Full = dyn_cast<FullExpr>(Bare))
    return Exact(Full->getSubExpr());
  if (const auto *List = dyn_cast<InitListExpr>(Bare);
      List && List->getNumInits() == 1)
    return Exact(List->getInit(0));
  if (const auto *Name = dyn_cast<DeclRefExpr>(Bare)) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    if (Variable && !isa<ParmVarDecl>(Variable) &&
        Variable->getType().isConstQualified() && Variable->getAnyInitializer())
      return Exact(Variable->getAnyInitializer());
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(Bare)) {
    std::optional<APFloat> Value = Exact(Unary->getSubExpr());
    if (Value && Unary->getOpcode() == UO_Minus)
      return -*Value;
    if (Unary->getOpcode() == UO_Plus)
      return Value;
  }
  const auto *Binary = dyn_cast<BinaryOperator>(Bare);
  if (!Binary || !(Binary->isAdditiveOp() || Binary->isMultiplicativeOp()))
    return std::nullopt;
  std::optional<APFloat> A = Exact(Binary->getLHS());
  std::optional<APFloat> B = A ? Exact(Binary->getRHS()) : std::nullopt;
  if (!B)
    return std::nullopt;
  if (Binary->isAdditiveOp())
    return Binary->getOpcode() == BO_Add ? *A + *B : *A - *B;
  return Binary->getOpcode() == BO_Mul ? *A * *B : *A / *B;
}

/// The offsets and types of a struct's bases and members, in the order in which
/// a list initialises them. Of a union's, only the first.
std::vector<std::pair<uint64_t, QualType>> partsOf(QualType Type,
                                                   const ASTContext &Context) {
  const RecordDecl *Record = Type->getAsRecordDecl();
  if (!Record || !Record->isCompleteDefinition())
    return {};
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(Record);
  std::vector<std::pair<uint64_t, QualType>> Parts;
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (!Base.isVirtual())
        Parts.emplace_back(
            Layout.getBaseClassOffset(Base.getType()->getAsCXXRecordDecl())
                .getQuantity(),
            Base.getType());
  for (const FieldDecl *Field : Record->fields())
    if (!Field->isUnnamedBitField())
      Parts.emplace_back(Layout.getFieldOffset(Field->getFieldIndex()) / 8,
                         Field->getType());
  if (Record->isUnion() && !Parts.empty())
    Parts.resize(1);
  return Parts;
}

/// False if the layout would grow too long.
bool addToLayout(std::string &Layout, QualType Type, uint64_t Offset,
                 const ASTContext &Context) {
  constexpr uint64_t LargestObject = 4096;
  if (isReal(Type) && Offset % sizeof(float) == 0) {
    if (Offset >= LargestObject)
      return false;
    Layout.resize(std::max<size_t>(Layout.size(), Offset / 4 + 1), '.');
    Layout[Offset / 4] = formatOfType(Type) == Format::Float ? 'f' : 'd';
  } else if (const auto *Array = Context.getAsConstantArrayType(Type)) {
    QualType Element = Array->getElementType();
    uint64_t Step = Context.getTypeSizeInChars(Element).getQuantity();
    if (layoutOf(Element, Context) != "")
      for (uint64_t I = 0; I < Array->getZExtSize(); ++I)
        if (!addToLayout(Layout, Element, Offset + I * Step, Context))
          return false;
  }
  return llvm::all_of(partsOf(Type, Context), [&](const auto &Part) {
    return addToLayout(Layout, Part.second, Offset + Part.first, Context);
  });
}

void addPresets(std::vector<Preset> &Found, const Expr &Node, uint64_t Offset,
                const ASTContext &Context) {
  QualType Type = Node.getType();
  if (isReal(Type)) {
    std::optional<ConstantError> Error = constantError(Node, Context);
    if (Error && Error->Error != 0)
      Found.push_back({Offset, formatOfType(Type), *Error});
    return;
  }
  const auto *List = dyn_cast<InitListExpr>(Node.IgnoreImplicit());
  if (!List || Type->isUnionType())
    return;
  if (const ArrayType *Array = Context.getAsArrayType(Type)) {
    auto Step = Context.getTypeSizeInChars(Array->getElementType());
    for (auto [I, Element] : llvm::enumerate(List->inits()))
      if (Element)
        addPresets(Found, *Element, Offset + I * Step.getQuantity(), Context);
  }
  auto Parts = partsOf(Type, Context);
  for (auto [Part, Element] : llvm::zip(Parts, List->inits()))
    if (Element && !Part.second->isReferenceType())
      addPresets(Found, *Element, Offset + Part.first, Context);
}

/// As amp_kind computes it.
int64_t kindOf(QualType Type, const ASTContext &Context) {
  Type = Type.getNonReferenceType();
  if (Type.isVolatileQualified() || Type.isRestrictQualified())
    return 0;
  if (isReal(Type))
    return formatOfType(Type) == Format::Float ? 1 : 2;
  if (Type->isPointerType())
    return 4 + kindOf(Type->getPointeeType(), Context);
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Type->getAsCXXRecordDecl());
  if (!Class)
    return 0;
  SmallVector<TemplateArgument> Arguments;
  for (const TemplateArgument &Argument : Class->getTemplateArgs().asArray())
    if (Argument.getKind() == TemplateArgument::Pack)
      llvm::append_range(Arguments, Argument.pack_elements());
    else
      Arguments.push_back(Argument);
  auto IsType = [](const TemplateArgument &Argument) {
    return Argument.getKind() == TemplateArgument::Type;
  };
  bool IsSized = Arguments.size() == 2 &&
                 Arguments[1].getKind() == TemplateArgument::Integral &&
                 Context.hasSameType(Arguments[1].getIntegralType(),
                                     Context.UnsignedLongTy);
  if (Arguments.empty() || !IsType(Arguments[0]) ||
      !(IsSized || llvm::all_of(Arguments, IsType)))
    return 0;
  return 4 + kindOf(Arguments[0].getAsType(), Context);
}

/// The template parameters that a function's body can name.
std::vector<const NamedDecl *> parametersInScope(const FunctionDecl &Pattern) {
  std::vector<const NamedDecl *> Parameters;
  for (unsigned I = 0; I < Pattern.getNumTemplateParameterLists(); ++I)
    llvm::append_range(Parameters, *Pattern.getTemplateParameterList(I));
  for (const DeclContext *Scope = &Pattern; Scope;
       Scope = Scope->getLexicalParent())
    if (const auto *List = cast<Decl>(Scope)->getDescribedTemplateParams())
      llvm::append_range(Parameters, *List);
  return Parameters;
}

} // namespace

Format formatOfType(QualType Type) {
  if (Type->isSpecificBuiltinType(BuiltinType::Float))
    return Format::Float;
  if (Type->isSpecificBuiltinType(BuiltinType::Double))
    return Format::Double;
  const auto *Class = Type->getAsCXXRecordDecl();
  bool IsComplex = Class && Class->isInStdNamespace() &&
                   Class->getIdentifier() && Class->getName() == "complex";
  return IsComplex || Type->hasFloatingRepresentation() ? Format::Wider
                                                        : Format::None;
}

bool isReal(QualType Type) {
  Format Found = formatOfType(Type);
  return Found == Format::Float || Found == Format::Double;
}

bool hasArithmetic(const Stmt *Code) {
  if (!Code || isa<UnaryExprOrTypeTraitExpr, ConstantExpr>(Code))
    return false;
  if (const auto *Binary = dyn_cast<BinaryOperator>(Code))
    if (Binary->getOpcode() != BO_Assign && !Binary->isCommaOp() &&
        formatOfType(Binary->getRHS()->getType()) != Format::None)
      return true;
  if (const auto *Unary = dyn_cast<UnaryOperator>(Code))
    if (Unary->isIncrementDecrementOp() && Unary->getType()->isFloatingType())
      return true;
  if (const auto *Call = dyn_cast<CallExpr>(Code))
    if (Call->getNumArgs() && formatOfType(Call->getType()) != Format::None &&
        Call->getDirectCallee() && isLibrary(*Call->getDirectCallee()))
      return true;
  if (const auto *Region = dyn_cast<CapturedStmt>(Code))
    return hasArithmetic(Region->getCapturedStmt());
  return llvm::any_of(Code->children(), hasArithmetic);
}

std::optional<std::string> layoutOf(QualType Type, const ASTContext &Context) {
  std::string Layout;
  if (Type->isIncompleteType() || Type.isVolatileQualified() ||
      (Context.getLangOpts().CPlusPlus &&
       !Type.isTriviallyCopyableType(Context)) ||
      addToLayout(Layout, Type, 0, Context))
    return Layout;
  return std::nullopt;
}

bool isLiteral(const Expr &Node, const ASTContext &Context) {
  const Expr *Bare = Node.IgnoreParens();
  if (Bare->getType()->isIntegralOrEnumerationType())
    return Bare->isIntegerConstantExpr(Context);
  if (const auto *Cast = dyn_cast<CastExpr>(Bare))
    return isLiteral(*Cast->getSubExpr(), Context);
  if (const auto *Sign = dyn_cast<UnaryOperator>(Bare))
    return Sign->isArithmeticOp() && isLiteral(*Sign->getSubExpr(), Context);
  const auto *Binary = dyn_cast<BinaryOperator>(Bare);
  if (!Binary)
    return isa<FloatingLiteral>(Bare);
  if (!isLiteral(*Binary->getRHS(), Context) ||
      !isLiteral(*Binary->getLHS(), Context))
    return false;
  std::optional<APFloat> Exact = exactValue(*Binary, Context);
  return Exact && *Exact == converted(converted(*Exact, APFloat::IEEEsingle()),
                                      APFloat::IEEEquad());
}

std::optional<ConstantError> constantError(const Expr &Node,
                                           const ASTContext &Context) {
  std::optional<APFloat> Exact = exactValue(Node, Context);
  Expr::EvalResult Native;
  if (!Exact || !Node.EvaluateAsRValue(Native, Context) ||
      !Native.Val.isFloat())
    return std::nullopt;
  APFloat Error =
      *Exact - converted(Native.Val.getFloat(), APFloat::IEEEquad());
  APFloat High = converted(Error, APFloat::IEEEdouble());
  if (!High.isFinite())
    return ConstantError();
  APFloat Rest = Error - converted(High, APFloat::IEEEquad());
  return ConstantError{
      High.convertToDouble(),
      converted(Rest, APFloat::IEEEdouble()).convertToDouble()};
}

std::vector<Preset> presetsOf(const Expr &Initialiser,
                              const ASTContext &Context) {
  std::vector<Preset> Found;
  addPresets(Found, Initialiser, 0, Context);
  return Found;
}

bool isLibrary(const FunctionDecl &Function) {
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  if (const FunctionDecl *Definition = Function.getDefinition())
    return Sources.isInSystemHeader(
        Sources.getExpansionLoc(Definition->getLocation()));
  return Function.getBuiltinID() ||
         Sources.isInSystemHeader(
             Sources.getExpansionLoc(Function.getFirstDecl()->getLocation()));
}

StringRef libraryName(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || !Callee->getIdentifier() || !isLibrary(*Callee))
    return {};
  const DeclContext *Scope = Callee->getDeclContext()->getRedeclContext();
  if (Scope->isRecord() ? !cast<Decl>(Scope)->isInStdNamespace()
                        : !Scope->isTranslationUnit() &&
                              !Scope->isStdNamespace() && !Callee->isExternC())
    return {};
  StringRef Name = Callee->getName();
  Name.consume_front("__builtin_");
  return Name;
}

std::optional<unsigned> libmFunction(const CallExpr &Call) {

  StringRef Name = libraryName(Call);
  Name.consume_front("__tg_");
  if (Name == "abs")
    Name = "fabs";
  auto IsNumber = [](const Expr *Argument) {
    return Argument->isPRValue() && (isReal(Argument->getType()) ||
                                     Argument->getType()->isIntegerType());
  };
  if (!isReal(Call.getType()) || !llvm::all_of(Call.arguments(), IsNumber))
    return std::nullopt;
  for (auto [Position, Function] : llvm::enumerate(LibmFunctions))
    if (Function.second == Call.getNumArgs() &&
        (Name == Function.first || Name == Function.first.str() + 'f'))
      return Position;
  return std::nullopt;
}

StringRef libmName(unsigned Function) { return LibmFunctions[Function].first; }

Signature signatureOf(const FunctionDecl &Instance, Sema &Analysis) {
  const ASTContext &Context = Instance.getASTContext();
  Signature Found;
  auto AddType = [&](const Twine &Name, QualType Type) {
    Found[("amp_kind<" + Name + ">::amp_value").str()] = kindOf(Type, Context);
  };
  for (const ParmVarDecl *Parameter : Instance.parameters())
    if (Parameter->getIdentifier())
      AddType("decltype(" + Parameter->getName() + ")", Parameter->getType());
  const FunctionDecl *Pattern = Instance.getTemplateInstantiationPattern();
  if (!Pattern || isLambdaCallOperator(&Instance))
    return Found;
  MultiLevelTemplateArgumentList Arguments =
      Analysis.getTemplateInstantiationArgs(&Instance, nullptr, false,
                                            std::nullopt, false, Pattern);
  for (const NamedDecl *Parameter : parametersInScope(*Pattern)) {
    auto [Depth, Index] = getDepthAndIndex(const_cast<NamedDecl *>(Parameter));
    if (!Parameter->getIdentifier() || Parameter->isImplicit() ||
        Depth >= Arguments.getNumLevels() ||
        !Arguments.hasTemplateArgument(Depth, Index))
      continue;
    const TemplateArgument &Argument = Arguments(Depth, Index);
    if (Argument.getKind() == TemplateArgument::Type)
      AddType(Parameter->getName(), Argument.getAsType());
    else if (Argument.getKind() == TemplateArgument::Integral)
      Found[("(long)" + Parameter->getName()).str()] =
          Argument.getAsIntegral().extOrTrunc(64).getSExtValue();
  }
  return Found;
}

} // namespace amp
