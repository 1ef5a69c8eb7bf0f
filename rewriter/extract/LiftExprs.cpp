// Lifts expressions. A kind that is not named here becomes an opaque node.
#include "extract/Lifter.h"

using llvm::dyn_cast;
using llvm::isa;

namespace amp {
namespace {

Operator operatorOf(clang::BinaryOperatorKind Kind) {
  static const std::map<clang::BinaryOperatorKind, Operator> Named = {
      {clang::BO_Add, Operator::Add},
      {clang::BO_Sub, Operator::Subtract},
      {clang::BO_Mul, Operator::Multiply},
      {clang::BO_Div, Operator::Divide},
      {clang::BO_Rem, Operator::Remainder},
      {clang::BO_LT, Operator::Less},
      {clang::BO_LE, Operator::LessEqual},
      {clang::BO_GT, Operator::Greater},
      {clang::BO_GE, Operator::GreaterEqual},
      {clang::BO_EQ, Operator::Equal},
      {clang::BO_NE, Operator::NotEqual},
      {clang::BO_LAnd, Operator::And},
      {clang::BO_LOr, Operator::Or},
      {clang::BO_Comma, Operator::Comma},
      {clang::BO_Shl, Operator::ShiftLeft},
      {clang::BO_Shr, Operator::ShiftRight},
      {clang::BO_And, Operator::BitAnd},
      {clang::BO_Or, Operator::BitOr},
      {clang::BO_Xor, Operator::BitXor},
      {clang::BO_Assign, Operator::None}};
  auto Found = Named.find(Kind);
  return Found == Named.end() ? Operator::Other : Found->second;
}

/// Whether it is made of `I` and integers. Being a complex float, it takes the
/// format of whatever it meets.
bool isMultipleOfI(const clang::Expr &Given) {
  const clang::Expr &E = *Given.IgnoreParenImpCasts();
  const auto *Complex = E.getType()->getAs<clang::ComplexType>();
  if (!Complex || !Complex->getElementType()->isSpecificBuiltinType(
                      clang::BuiltinType::Float))
    return false;
  return isa<clang::ImaginaryLiteral>(E) ||
         (isa<clang::UnaryOperator, clang::BinaryOperator>(E) &&
          llvm::all_of(E.children(), [](const clang::Stmt *Child) {
            const auto &Part = *llvm::cast<clang::Expr>(Child);
            return Part.IgnoreParenImpCasts()->getType()->isIntegerType() ||
                   isMultipleOfI(Part);
          }));
}

/// Whether the model's types and formats already say all that the cast does.
bool isImplied(const clang::CastExpr &Cast) {
  using namespace clang;
  if (Cast.getCastKind() == CK_FloatingComplexCast)
    return isMultipleOfI(*Cast.getSubExpr());
  return llvm::is_contained(
      {CK_LValueToRValue, CK_NoOp, CK_ArrayToPointerDecay,
       CK_FunctionToPointerDecay, CK_BuiltinFnToFnPtr, CK_IntegralCast,
       CK_IntegralToFloating, CK_FloatingCast, CK_FloatingRealToComplex,
       CK_IntegralToBoolean, CK_DerivedToBase, CK_UncheckedDerivedToBase,
       CK_ConstructorConversion, CK_UserDefinedConversion},
      Cast.getCastKind());
}

/// Whether it is the cast by which Clang's <tgmath.h> picks an overload.
bool isGenericPromotion(const clang::Expr &E) {
  const auto *Cast = dyn_cast<clang::CStyleCastExpr>(&E);
  const auto *Probe =
      Cast ? dyn_cast<clang::TypeOfExprType>(Cast->getTypeAsWritten())
           : nullptr;
  if (!Probe)
    return false;
  const clang::Expr *First = Probe->getUnderlyingExpr()->IgnoreParenImpCasts();
  while (const auto *Sum = dyn_cast<clang::BinaryOperator>(First))
    First = Sum->getLHS()->IgnoreParenImpCasts();
  const auto *Call = dyn_cast<clang::CallExpr>(First);
  return Call && Call->getDirectCallee() &&
         plainNameOf(*Call->getDirectCallee()) == "__tg_promote";
}

/// What the node only wraps, or null.
const clang::Expr *unwrap(const clang::Expr &E) {
  if (const auto *Cast = dyn_cast<clang::CastExpr>(&E);
      isa<clang::ImplicitCastExpr>(E) || isGenericPromotion(E))
    return isImplied(*Cast) ? Cast->getSubExpr() : nullptr;
  if (const auto *Rewritten = dyn_cast<clang::CXXRewrittenBinaryOperator>(&E))
    return Rewritten->getSemanticForm();
  if (const auto *List = dyn_cast<clang::InitListExpr>(&E))
    return List->getNumInits() == 1 &&
                   (List->getType()->isScalarType() || List->isTransparent())
               ? List->getInit(0)
               : nullptr;
  if (const auto *Unary = dyn_cast<clang::UnaryOperator>(&E))
    return Unary->getOpcode() == clang::UO_Extension ? Unary->getSubExpr()
                                                     : nullptr;
  if (const auto *Kept = dyn_cast<clang::RecoveryExpr>(&E))
    return Kept->subExpressions().size() == 1 ? Kept->subExpressions()[0]
                                              : nullptr;
  if (isa<clang::ParenExpr, clang::FullExpr, clang::MaterializeTemporaryExpr,
          clang::CXXBindTemporaryExpr, clang::CXXStdInitializerListExpr>(E))
    return llvm::cast<clang::Expr>(*E.child_begin());
  return nullptr;
}

/// In C++, Clang gives `(void *)p` an implicit cast that does all the work.
const clang::Expr *operandOf(const clang::CastExpr &Cast) {
  const auto *Inner = dyn_cast<clang::ImplicitCastExpr>(Cast.getSubExpr());
  return Inner && Inner->isPartOfExplicitCast() &&
                 Inner->getCastKind() == clang::CK_BitCast
             ? Inner->getSubExpr()
             : Cast.getSubExpr();
}

/// Nodes that stand for no text of their own.
bool isUnwritten(const clang::Expr &E) {
  return isa<clang::ImplicitCastExpr, clang::ImplicitValueInitExpr,
             clang::CXXDefaultArgExpr, clang::CXXDefaultInitExpr,
             clang::InitListExpr>(E) ||
         E.isImplicitCXXThis() ||
         (isa<clang::CXXConstructExpr>(E) &&
          !isa<clang::CXXTemporaryObjectExpr>(E));
}

/// Values that come from no variable and lead to none.
bool isInert(const clang::Expr &E) {
  return isa<
      clang::CharacterLiteral, clang::StringLiteral, clang::CXXBoolLiteralExpr,
      clang::PredefinedExpr, clang::CXXThisExpr, clang::ImplicitValueInitExpr,
      clang::CXXDefaultInitExpr, clang::CXXDefaultArgExpr, clang::OffsetOfExpr,
      clang::SourceLocExpr, clang::SubstNonTypeTemplateParmExpr>(E);
}

} // namespace

Id<Expr> Lifter::add(Expr Node) {
  Node.Owner = Current;
  return P.Exprs.add(std::move(Node));
}

Id<Expr> Lifter::bind(Id<Decl> Target, const clang::Expr &Value, bool AsValue) {
  return add({.Kind = ExprKind::Bind,
              .Ty = P.Decls[Target].Ty,
              .Operands = {lift(&Value, AsValue)},
              .Referenced = Target,
              .At = placeOf(Value.getExprLoc())});
}

Id<Expr> Lifter::lift(const clang::Expr *Given, bool AsValue) {
  if (!Given)
    return {};
  const clang::Expr *E = Given, *Parentheses = nullptr;
  for (; const clang::Expr *Inner = unwrap(*E); E = Inner) {
    if (isa<clang::ParenExpr>(E) && !Parentheses)
      Parentheses = E;
    if (const auto *Cast = dyn_cast<clang::ImplicitCastExpr>(E))
      AsValue |= Cast->getCastKind() == clang::CK_LValueToRValue;
  }

  Expr Node{.Ty = isMultipleOfI(*E) ? Type() : typeOf(E->getType()),
            .At = placeOf(E->getExprLoc())};
  Node.IsRead = E->isGLValue() && AsValue;
  Node.IsPlace = E->isGLValue() && !AsValue;
  if (!isUnwritten(*E)) {
    // In `#define SQUARE(v) ((v) * (v))`, an edit belongs in the argument.
    auto Texts =
        renderingsOf((Parentheses ? Parentheses : E)->getSourceRange());
    auto Bare = Parentheses && (Texts.empty() || Texts.front().InMacroBody)
                    ? renderingsOf(E->getSourceRange())
                    : decltype(Texts)();
    bool IsArgument = !Bare.empty() && !Bare.front().InMacroBody;
    Node.IsParenthesised = Parentheses && !IsArgument;
    if (IsArgument || !Texts.empty())
      Node.Whole = (IsArgument ? Bare : Texts).front().Where;
    for (const Rendering &Text : Texts)
      if (Text.InMacroBody && Text.Where != Node.Whole)
        P.Unwrappable.insert(Text.Where);
  }
  if (Node.Ty.isReal() && liftLimit(Node, Parentheses ? *Parentheses : *E))
    return add(std::move(Node));
  liftParts(Node, *E, AsValue);

  if ((Node.Ty.isReal() &&
       (Node.IsRead ||
        llvm::is_contained({ExprKind::Literal, ExprKind::Call, ExprKind::Cast,
                            ExprKind::Conditional},
                           Node.Kind))) ||
      Node.Computed != Format::None)
    Node.LoadSite = Map.siteOf(*E, SiteRole::Load);
  if (Node.Computed != Format::None)
    Node.Site = Map.siteOf(*E, SiteRole::Operation);
  bool IsFoldable = Node.Kind == ExprKind::Literal ||
                    (!Node.Operands.empty() && Node.Kind != ExprKind::Call &&
                     llvm::all_of(Node.Operands, [&](Id<Expr> Operand) {
                       return P.Exprs[Operand].Constant.has_value();
                     }));
  clang::Expr::EvalResult Folded;
  if (IsFoldable && E->getType()->isRealType() &&
      E->EvaluateAsRValue(Folded, Context)) {
    if (Folded.Val.isInt()) {
      Node.Constant =
          Folded.Val.getInt().roundToDouble(Folded.Val.getInt().isSigned());
    } else if (Folded.Val.isFloat() && Node.Ty.Real != Format::Wider) {
      Node.Constant = Folded.Val.getFloat().convertToDouble();
    }
  }
  return add(std::move(Node));
}

void Lifter::liftChildren(Expr &Node, const clang::Stmt &Parent) {
  for (const clang::Stmt *Child : Parent.children())
    if (const auto *Operand = llvm::dyn_cast_or_null<clang::Expr>(Child))
      Node.Operands.push_back(lift(Operand));
    else if (Child)
      liftStmt(Child);
}

void Lifter::liftParts(Expr &Node, const clang::Expr &E, bool AsValue) {
  auto As = [&](ExprKind Kind, Arguments Operands) {
    Node.Kind = Kind;
    for (const clang::Expr *Operand : Operands)
      if (Operand)
        Node.Operands.push_back(lift(Operand));
  };
  if (isa<clang::FloatingLiteral, clang::IntegerLiteral>(E)) {
    Node.Kind = ExprKind::Literal;
    if ((Node.Token = ownTextOf(E.getBeginLoc())))
      Node.Text = P.textOf(Node.Token);
  } else if (isInert(E) ||
             (!E.getType()->isRealType() &&
              E.isNullPointerConstant(
                  Context, clang::Expr::NPC_ValueDependentIsNotNull)) ||
             (isa<clang::ImplicitCastExpr>(E) && E.getType()->isPointerType() &&
              E.IgnoreImpCasts()->isNullPointerConstant(
                  Context, clang::Expr::NPC_ValueDependentIsNotNull))) {
    Node.Kind = ExprKind::Literal;
  } else if (const auto *Name = dyn_cast<clang::DeclRefExpr>(&E)) {
    liftName(Node, *Name->getDecl(), Name->getLocation());
  } else if (const auto *Member = dyn_cast<clang::MemberExpr>(&E)) {
    As(ExprKind::Member, Member->getBase());
    liftName(Node, *Member->getMemberDecl(), Member->getMemberLoc());
  } else if (const auto *Element = dyn_cast<clang::ArraySubscriptExpr>(&E)) {
    if (Element->getBase()->getType()->isPointerType())
      As(ExprKind::Index, {Element->getBase(), Element->getIdx()});
    else
      liftChildren(Node, E);
  } else if (const auto *Unary = dyn_cast<clang::UnaryOperator>(&E)) {
    liftUnary(Node, *Unary);
  } else if (const auto *Binary = dyn_cast<clang::BinaryOperator>(&E)) {
    liftBinary(Node, *Binary, AsValue);
  } else if (const auto *Choice = dyn_cast<clang::ConditionalOperator>(&E)) {
    Node.Kind = ExprKind::Conditional;
    Node.Operands = {lift(Choice->getCond()),
                     lift(Choice->getTrueExpr(), AsValue),
                     lift(Choice->getFalseExpr(), AsValue)};
  } else if (const auto *Cast = dyn_cast<clang::CastExpr>(&E)) {
    // Casts of complex numbers, vectors and lvalues are beyond the model.
    bool IsPlain = Node.Ty.Kind != TypeKind::Other && !E.isGLValue() &&
                   !E.getType()->isAnyComplexType() &&
                   !Cast->getSubExpr()->getType()->isAnyComplexType() &&
                   Cast->getCastKind() != clang::CK_LValueToRValueBitCast &&
                   Cast->getCastKind() != clang::CK_ToUnion;
    bool IsTest = E.getType()->isVoidType() || E.getType()->isBooleanType();
    As(IsTest    ? ExprKind::Unary
       : IsPlain ? ExprKind::Cast
                 : ExprKind::Opaque,
       operandOf(*Cast));
    if (const auto *Explicit = dyn_cast<clang::ExplicitCastExpr>(Cast))
      if (IsPlain)
        liftWrittenType(Node, Explicit->getTypeInfoAsWritten());
  } else if (const auto *Compound = dyn_cast<clang::CompoundLiteralExpr>(&E)) {
    As(Node.Ty.isReal() && Node.IsPlace ? ExprKind::Opaque : ExprKind::Cast,
       Compound->getInitializer());
    liftWrittenType(Node, Compound->getTypeSourceInfo());
  } else if (const auto *Zero = dyn_cast<clang::CXXScalarValueInitExpr>(&E)) {
    Node.Kind = ExprKind::Cast;
    Node.Operands = {add(
        {.Kind = ExprKind::Literal, .Ty = {TypeKind::Integer}, .Constant = 0})};
    liftWrittenType(Node, Zero->getTypeSourceInfo());
  } else if (const auto *Size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(&E)) {
    bool IsSize = Size->getKind() == clang::UETT_SizeOf;
    As(IsSize ? ExprKind::SizeOf : ExprKind::Unary,
       Size->isArgumentType() ? nullptr : Size->getArgumentExpr());
    Node.Measured = typeOf(Size->getTypeOfArgument());
    if (IsSize && Size->isArgumentType())
      liftWrittenType(Node, Size->getArgumentTypeInfo());
  } else if (const auto *List = dyn_cast<clang::InitListExpr>(&E)) {
    liftList(Node, *List);
  } else if (const auto *Call = dyn_cast<clang::CallExpr>(&E)) {
    liftCall(Node, *Call, AsValue);
  } else if (const auto *Made = dyn_cast<clang::CXXConstructExpr>(&E)) {
    liftArguments(Node, Made->getConstructor(),
                  {Made->getArgs(), Made->getNumArgs()});
    if (const auto *Named = dyn_cast<clang::CXXTemporaryObjectExpr>(Made))
      liftWrittenType(Node, Named->getTypeSourceInfo());
  } else if (const auto *New = dyn_cast<clang::CXXNewExpr>(&E);
             New && !New->getNumPlacementArgs()) {
    As(ExprKind::New,
       {New->getArraySize().value_or(nullptr), New->getInitializer()});
    liftWrittenType(Node, New->getAllocatedTypeSourceInfo());
  } else if (const auto *Delete = dyn_cast<clang::CXXDeleteExpr>(&E)) {
    As(ExprKind::Unary, Delete->getArgument());
  } else if (const auto *Lambda = dyn_cast<clang::LambdaExpr>(&E)) {
    // Its body names the captured variables themselves.
    Node.Kind = ExprKind::Literal;
    for (const clang::LambdaCapture &Capture : Lambda->captures()) {
      Claimed.insert(Capture.getLocation());
      if (Lambda->isInitCapture(&Capture))
        Node.Operands.push_back(bind(
            declOf(*Capture.getCapturedVar()),
            *llvm::cast<clang::VarDecl>(Capture.getCapturedVar())->getInit()));
    }
    if (const auto *Generic = Lambda->getDependentCallOperator())
      for (const clang::FunctionDecl *Instance : Generic->specializations())
        defineFunction(*Instance);
    else
      defineFunction(*Lambda->getCallOperator());
    for (Id<Function> Body : P.Records[Node.Ty.Struct].CallOperators)
      Node.Callee = Body;
  } else if (const auto *Block = dyn_cast<clang::StmtExpr>(&E)) {
    for (const clang::Stmt *Step : Block->getSubStmt()->body())
      if (Step == Block->getSubStmt()->body_back() && isa<clang::Expr>(Step))
        As(ExprKind::Opaque, llvm::cast<clang::Expr>(Step));
      else
        liftStmt(Step);
  } else {
    liftChildren(Node, E);
  }
}

void Lifter::liftName(Expr &Node, const clang::ValueDecl &Named,
                      clang::SourceLocation Use) {
  Claimed.insert(Use);
  if (const auto *Called = dyn_cast<clang::FunctionDecl>(&Named)) {
    Node.Kind = ExprKind::FunctionName;
    Node.Callee = functionOf(*Called);
  } else if (isa<clang::EnumConstantDecl>(Named)) {
    Node.Kind = ExprKind::Literal;
  } else {
    if (Node.Kind != ExprKind::Member)
      Node.Kind = ExprKind::Variable;
    Node.Referenced = declOf(Named);
  }
}

void Lifter::liftUnary(Expr &Node, const clang::UnaryOperator &E) {
  Node.Operands = {lift(E.getSubExpr())};
  Node.Kind = ExprKind::Unary;
  if (E.isIncrementDecrementOp()) {
    Node.Kind = ExprKind::Assign;
    Node.Op = E.isIncrementOp() ? Operator::Add : Operator::Subtract;
    Node.IsPostfix = E.isPostfix();
    Node.Computed = Node.Ty.isReal() ? Node.Ty.Real : Format::None;
    Expr &Target = P.Exprs[Node.Operands[0]];
    Target.IsRead = Target.IsWritten = true;
    if (Target.Ty.isReal())
      Target.LoadSite = Map.siteOf(*E.getSubExpr(), SiteRole::Load);
  } else if (E.getOpcode() == clang::UO_Deref) {
    Node.Kind = ExprKind::Dereference;
  } else if (E.getOpcode() == clang::UO_AddrOf) {
    Node.Kind = ExprKind::AddressOf;
  } else if (E.getOpcode() == clang::UO_Minus) {
    Node.Op = Operator::Negate;
  } else if (E.getOpcode() == clang::UO_LNot) {
    Node.Op = Operator::Not;
  } else if (E.getOpcode() == clang::UO_Not) {
    Node.Op = Operator::Complement;
  } else if (E.getOpcode() != clang::UO_Plus) {
    Node.Kind = ExprKind::Opaque;
  }
}

void Lifter::liftBinary(Expr &Node, const clang::BinaryOperator &E,
                        bool AsValue) {
  Node.Operands = {lift(E.getLHS()),
                   lift(E.getRHS(), AsValue && E.isCommaOp())};
  Node.Kind = E.isAssignmentOp() ? ExprKind::Assign
              : E.isPtrMemOp()   ? ExprKind::Dereference
                                 : ExprKind::Binary;
  Node.Op = operatorOf(
      E.isCompoundAssignmentOp()
          ? clang::BinaryOperator::getOpForCompoundAssignment(E.getOpcode())
          : E.getOpcode());
  Node.LeftInMacro = inBodyOf(E.getOperatorLoc(), E.getLHS()->getSourceRange());
  Node.RightInMacro =
      inBodyOf(E.getOperatorLoc(), E.getRHS()->getSourceRange());
  // An argument without parentheses can give it other operands than it shows.
  if (!Node.LeftInMacro || !Node.RightInMacro)
    if (Span Token = inBodyOf(E.getOperatorLoc(), E.getOperatorLoc()))
      P.Unwrappable.insert(Token);
  clang::QualType Computed = E.getRHS()->getType();
  if (const auto *Compound = dyn_cast<clang::CompoundAssignOperator>(&E))
    Computed = Compound->getComputationResultType();
  if (E.isAssignmentOp()) {
    Expr &Target = P.Exprs[Node.Operands[0]];
    Target.IsWritten = true;
    Target.IsRead = E.isCompoundAssignmentOp();
    if (Target.Ty.isReal())
      Target.LoadSite = Map.siteOf(*E.getLHS(), SiteRole::Load);
  }
  if (Node.Op == Operator::None || E.isCommaOp() || E.isLogicalOp())
    return;
  bool IsComplex =
      E.getLHS()->getType()->isAnyComplexType() || Computed->isAnyComplexType();
  if ((IsComplex && Node.Ty.isReal()) || E.getOpcode() == clang::BO_Cmp)
    Node.Kind = ExprKind::Opaque;
  else if (!IsComplex && Computed->isRealFloatingType())
    Node.Computed = typeOf(Computed).Real;
}

void Lifter::liftWrittenType(Expr &Node, const clang::TypeSourceInfo *Written) {
  if (!Written || !typeOf(Written->getType()).holdsReals())
    return;
  Leaf Found = leafOf(Written->getTypeLoc());
  Node.Spelled = Found.Spelled;
  Node.Referenced = Found.TemplateParameter;
  if (!Found.Spelled && !Found.TemplateParameter)
    Node.Kind = ExprKind::Opaque;
}

void Lifter::liftList(Expr &Node, const clang::InitListExpr &E) {
  Node.Kind = ExprKind::List;
  const clang::RecordDecl *Struct = E.getType()->getAsRecordDecl();
  if (Node.Ty.Kind != TypeKind::Record) {
    if (Node.Ty.Kind == TypeKind::Other)
      Node.Kind = ExprKind::Opaque;
    liftChildren(Node, E);
    return;
  }
  llvm::SmallVector<const clang::FieldDecl *> Targets;
  if (const auto *Class = dyn_cast<clang::CXXRecordDecl>(Struct))
    Targets.resize(Class->getNumBases());
  for (const clang::FieldDecl *Field : Struct->fields())
    if (Struct->isUnion() ? Field == E.getInitializedFieldInUnion()
                          : !Field->isUnnamedBitField())
      Targets.push_back(Field);
  for (auto [Field, Value] : llvm::zip(Targets, E.inits()))
    if (Value &&
        !isa<clang::ImplicitValueInitExpr, clang::CXXDefaultInitExpr>(Value))
      Node.Operands.push_back(Field ? bind(declOf(*Field), *Value)
                                    : lift(Value));
}

} // namespace amp
