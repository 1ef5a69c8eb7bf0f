// Expressions over reals.
#include "instrument/Weaver.h"

#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace amp {
namespace {

/// Looks through what neither computes nor converts.
const Expr &bare(const Expr &Node) {
  const Expr *Inner = Node.IgnoreParens();
  if (const auto *Full = dyn_cast<ExprWithCleanups>(Inner))
    return bare(*Full->getSubExpr());
  if (const auto *Cast = dyn_cast<CastExpr>(Inner);
      Cast && Cast->getCastKind() == CK_NoOp)
    return bare(*Cast->getSubExpr());
  if (const auto *List = dyn_cast<InitListExpr>(Inner);
      List && List->getNumInits() == 1)
    return bare(*List->getInit(0));
  return *Inner;
}

/// An assignment, increment or decrement that computes in float or double.
bool isUpdate(const Expr &Node) {
  if (!isReal(Node.getType()))
    return false;
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Node))
    return Unary->isIncrementDecrementOp() &&
           isReal(Unary->getSubExpr()->getType());
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(&Node))
    if (!isReal(Compound->getComputationResultType()))
      return false;
  const auto *Binary = dyn_cast<BinaryOperator>(&Node);
  return Binary && Binary->isAssignmentOp() &&
         isReal(Binary->getLHS()->getType());
}

} // namespace

bool Weaver::visitRoot(const Expr &Node, bool IsDiscarded) {
  const auto *Binary = dyn_cast<BinaryOperator>(&Node);
  const auto *Cast = dyn_cast<CastExpr>(&Node);
  SourceRange Spelled = Node.getSourceRange();
  if (isUpdate(Node) && Node.isGLValue() && !IsDiscarded) {
    escape(Binary ? Binary->getLHS() : &Node);
    std::string Pointer = compose("&(" + original(Spelled) + ")", [&] {
      Place Target;
      update(Node, &Target);
      Current->HasSites = true;
      return "&" + Target.Lvalue;
    });
    Edits.replace(range(Spelled), "(*" + Pointer + ")");
  } else if (isUpdate(Node) || (Node.isPRValue() && isReal(Node.getType()))) {
    root(Node);
  } else if (Binary && Binary->isComparisonOp() &&
             Binary->getOpcode() != BO_Cmp &&
             isReal(Binary->getLHS()->getType())) {
    std::string Text = compose(original(Spelled), [&] {
      auto [A, B] = operands(*Binary);
      return compare(Node, Binary->getOpcode(), A, B);
    });
    if (!Text.empty())
      Edits.replace(range(Spelled), Text);
  } else if (Cast && Cast->getCastKind() == CK_FloatingToIntegral &&
             isReal(Cast->getSubExpr()->getType()) &&
             !isLiteral(*Cast->getSubExpr(), Context)) {
    const Expr &Operand = *Cast->getSubExpr();
    root(Operand, [&](const Value &From) {
      shadowStep(fmt::format(
          "amp_to_integer({}, {}, {}, {})",
          site(Operand, Operation::ToInteger, From.Native, "(integer)"),
          codeOf(From.Native), From.Real, From.Shadow));
      return From.Real;
    });
  } else {
    return false;
  }
  return true;
}

void Weaver::root(const Expr &Node, const Sink &Into) {
  const Expr *Written = Node.IgnoreImplicit();
  if (isa<CXXDefaultArgExpr, CXXDefaultInitExpr, ImplicitValueInitExpr,
          NoInitExpr, OpaqueValueExpr>(Written))
    return;
  // Braces are no expression.
  if (const auto *Braces = dyn_cast<InitListExpr>(Written)) {
    if (Braces->getNumInits() == 1)
      root(*Braces->getInit(0), Into);
    return;
  }
  std::string Before = original(Node.getSourceRange());
  std::string Text = compose(castTo(formatOfType(Node.getType()), Before), [&] {
    Value Result = value(Node);
    Current->HasSites |= Into && !Options.Perturbs;
    return Into ? Into(Result) : Result.Real;
  });
  if (!Text.empty())
    Edits.replace(range(Node.getSourceRange()), Text);
}

/// Empty if there is nothing to record.
std::string Weaver::compose(const std::string &Original,
                            const std::function<std::string()> &Build) {
  Root Built;
  llvm::SaveAndRestore Inside(Current, &Built);
  step(Build());
  if (!Built.HasSites)
    return {};
  Scope.UsesSites = true;
  std::string Text = fmt::format(
      "({{ {}{}({}); }})",
      Scope.HasBlock ? "" : "AmpSite *const amp_sites = amp_enter(); ",
      Built.Declarations, fmt::join(Built.Steps, ", "));
  if (!inConstexpr())
    return Text;
  return fmt::format("(__builtin_is_constant_evaluated() ? ({}) : {})",
                     Original, Text);
}

Weaver::Value Weaver::value(const Expr &Outer) {
  Format Native = formatOfType(Outer.getType());
  if (isLiteral(Outer, Context))
    if (std::optional<ConstantError> Error = constantError(Outer, Context)) {
      Value Written = constant(castTo(Native, text(Outer)), Native, *Error);
      // A macro's argument can get a suffix, yet also serve in double.
      return Error->Error != 0 && Outer.getEndLoc().isMacroID()
                 ? rounded(Written, Outer)
                 : Written;
    }
  if (isUnexpanded(Outer))
    return leaf(Outer);

  // A cast that changes nothing now may do so once it is in float.
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(Outer.IgnoreParens());
      Cast && Cast->getCastKind() == CK_NoOp)
    return rounded(value(*Cast->getSubExpr()), *Cast);

  const Expr &Node = bare(Outer);
  if (isUnexpanded(Node))
    return leaf(Node);
  if (isa<InitListExpr>(Node))
    return constant(castTo(Native, "0"), Native, {});
  if (isUpdate(Node))
    return update(Node);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&Node))
    return rounded(choose(*Choice), Node);
  const auto *Binary = dyn_cast<BinaryOperator>(&Node);
  if (Binary && Binary->isCommaOp()) {
    visit(Binary->getLHS());
    step("(void)(" + text(*Binary->getLHS()) + ")");
    return value(*Binary->getRHS());
  }
  if (Node.isGLValue())
    return read(Node);
  if (Binary && (Binary->isAdditiveOp() || Binary->isMultiplicativeOp())) {
    auto [A, B] = operands(*Binary);
    return arithmetic(Node, Binary->getOpcode(), A, B);
  }
  if (const auto *Cast = dyn_cast<CastExpr>(&Node))
    return isa<ExplicitCastExpr>(Cast) ? rounded(convert(*Cast), Node)
                                       : convert(*Cast);
  if (const auto *Sign = dyn_cast<UnaryOperator>(&Node);
      Sign && Sign->isArithmeticOp()) {
    Value Operand = value(*Sign->getSubExpr());
    if (Sign->getOpcode() == UO_Minus) {
      Operand.Real = "(-" + Operand.Real + ")";
      Operand.Shadow = shadow("amp_negate(" + Operand.Shadow + ")");
    }
    return Operand;
  }
  if (const auto *Call = dyn_cast<CallExpr>(&Node))
    if (std::optional<unsigned> Function = libmFunction(*Call))
      return libm(*Call, *Function);
  return leaf(Node);
}

/// A value that comes from outside the root.
Weaver::Value Weaver::leaf(const Expr &Node) {
  const auto *Call = dyn_cast<CallExpr>(&Node);
  if (isUnexpanded(Node))
    visit(&Node);
  else
    visitChildren(Node);
  Format Native = formatOfType(Node.getType());
  std::string Real = castTo(Native, text(Node));
  Real = hold(Native, Call ? switched(Real, Native, Node) : Real);
  if (Call)
    recordRange({Real, "", Native}, Node);
  if (isa<StmtExpr>(Node) || (Call && libraryName(*Call).empty()))
    return {Real,
            shadow(fmt::format("amp_returned({}, {})", codeOf(Native), Real)),
            Native};
  return {Real, exactShadow(Native, Real), Native, false};
}

Weaver::Value Weaver::constant(std::string Text, Format Native,
                               ConstantError Error) {
  // Decimals, since older dialects have no hexadecimal ones.
  std::string Shadow =
      Error.Error == 0
          ? exactShadow(Native, Text)
          : fmt::format("AMP_CONSTANT_{}({}, {:.17e}, {:.17e})",
                        suffixOf(Native), Text, Error.Error, Error.Rest);
  return {std::move(Text), Shadow, Native, false, true};
}

Weaver::Value Weaver::read(const Expr &Node) {
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(&Node))
    return value(*Temporary->getSubExpr());
  if (const auto *Call = dyn_cast<CallExpr>(&Node))
    if (StringRef Name = libraryName(*Call);
        Call->getNumArgs() == 2 && (Name == "min" || Name == "max"))
      return extremum(*Call, Name == "max");

  // A constant may have no address, and nothing has stored its shadow.
  const auto *Name = dyn_cast<DeclRefExpr>(&Node);
  const auto *Member = dyn_cast<MemberExpr>(&Node);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  bool HasNoAddress =
      (Name && Name->isNonOdrUse()) || (Member && Member->isNonOdrUse());
  if (HasNoAddress || (Variable && Variable->hasGlobalStorage())) {
    std::optional<ConstantError> Error = constantError(Node, Context);
    if (Error || HasNoAddress)
      return marked(constant(text(Node), formatOfType(Node.getType()),
                             Error.value_or(ConstantError())),
                    Node);
  }
  return load(place(Node), Node);
}

Weaver::Value Weaver::convert(const CastExpr &Cast) {
  const Expr &Operand = *Cast.getSubExpr();
  QualType From = Operand.getType();
  Format To = formatOfType(Cast.getType());
  if (isReal(From))
    return convert(value(Operand), To, Operand);
  if (Cast.getCastKind() != CK_IntegralToFloating &&
      Cast.getCastKind() != CK_FloatingCast)
    return leaf(Cast);

  visit(&Operand, false);
  bool FitsLong = From->isIntegralOrEnumerationType() &&
                  Context.getIntWidth(From) <=
                      63u + From->isSignedIntegerOrEnumerationType();
  // Anything wider than long double would be rounded twice.
  if (!FitsLong && Context.getTypeSize(From) > 64 &&
      !From->isSpecificBuiltinType(BuiltinType::LongDouble)) {
    std::string Real = hold(To, castTo(To, text(Operand)));
    return {Real, exactShadow(To, Real), To, false};
  }
  std::string_view Type = FitsLong ? "long" : "long double";
  std::string Held = temporary(Type, 'i');
  step(fmt::format("{} = ({})({})", Held, Type, text(Operand)));
  std::string Real = hold(To, castTo(To, Held));
  return {Real,
          shadow(fmt::format("amp_from_{}({}, {}, {}, {})",
                             FitsLong ? "integer" : "wider",
                             site(Operand, Operation::Convert, To,
                                  To == Format::Float ? "(float)" : "(double)"),
                             codeOf(To), Held, Real)),
          To, false};
}

Weaver::Value Weaver::convert(Value From, Format To, const Expr &Operand) {
  if (From.Native == To)
    return From;
  std::string Real = castTo(To, From.Real);
  if (To == Format::Double)
    return {Real,
            shadow(fmt::format("amp_widen({}, {})", From.Real, From.Shadow)),
            To, From.Varies, From.IsConstant};
  return {Real,
          shadow(fmt::format("amp_narrow({}, {}, {}, {})",
                             site(Operand, Operation::Convert, To, "(float)"),
                             From.Real, From.Shadow, Real)),
          To, false, From.IsConstant};
}

Weaver::Value Weaver::choose(const ConditionalOperator &Choice) {
  Format Native = formatOfType(Choice.getType());
  Value Result = {temporary(fmt::format("amp_real_{}", suffixOf(Native)), 'v'),
                  Options.Perturbs ? "" : temporary("AmpShadow", 's'), Native};
  auto Branch = [&](const Expr &Arm) {
    std::vector<std::string> Before = std::exchange(Current->Steps, {});
    if (isReal(Arm.getType())) {
      Value Taken = value(Arm);
      step(Result.Real + " = " + Taken.Real);
      shadowStep(Result.Shadow + " = " + Taken.Shadow);
    } else {
      visit(&Arm);
      step(text(Arm));
    }
    return llvm::join(std::exchange(Current->Steps, std::move(Before)), ", ");
  };
  visit(Choice.getCond(), false);
  std::string Then = Branch(*Choice.getTrueExpr());
  step(fmt::format("(({}) ? (void)({}) : (void)({}))", text(*Choice.getCond()),
                   Then, Branch(*Choice.getFalseExpr())));
  return Result;
}

Weaver::Value Weaver::arithmetic(const Expr &Node, BinaryOperatorKind Op,
                                 const Value &A, const Value &B) {
  auto [Kind, Name] = Op == BO_Add   ? std::pair(Operation::Add, "add")
                      : Op == BO_Sub ? std::pair(Operation::Subtract, "sub")
                      : Op == BO_Mul ? std::pair(Operation::Multiply, "mul")
                                     : std::pair(Operation::Divide, "div");
  std::string_view Symbol = BinaryOperator::getOpcodeStr(Op);
  bool IsConstant = A.IsConstant && B.IsConstant && !Options.Perturbs;
  std::string Real = fmt::format("({} {} {})", A.Real, Symbol, B.Real);
  if (Options.Perturbs)
    Real = switched(
        fmt::format("({} {} {})", switched(A.Real, A.Native, Node, "round"),
                    Symbol, switched(B.Real, A.Native, Node, "round")),
        A.Native, Node);
  // A long constant expression would be repeated at each of its steps.
  if (!IsConstant || Real.size() > 200) {
    Real = hold(A.Native, Real);
    IsConstant = false;
  }
  std::string Arguments =
      fmt::format("{}, {}, {}, {}, {}, {}", site(Node, Kind, A.Native, Symbol),
                  A.Real, A.Shadow, B.Real, B.Shadow, Real);
  bool Inline = takesInline();
  if (Inline)
    Arguments += fmt::format(", {}, {}", tag(Node, Kind, A.Native),
                             A.Varies + 2 * B.Varies);
  std::string Shadow =
      shadow(fmt::format("amp_{}{}{}_{}({})", Inline ? "inline_" : "",
                         Options.TalliesAll ? "tallied_" : "", Name,
                         suffixOf(A.Native), Arguments));
  return {Real, Shadow, A.Native, false, IsConstant};
}

std::string Weaver::compare(const Expr &Node, BinaryOperatorKind Op,
                            const Value &A, const Value &B) {
  std::string_view Symbol = BinaryOperator::getOpcodeStr(Op);
  std::string_view Holds = Op == BO_LT   ? "AmpLess"
                           : Op == BO_LE ? "AmpLess | AmpEqual"
                           : Op == BO_GT ? "AmpGreater"
                           : Op == BO_GE ? "AmpGreater | AmpEqual"
                           : Op == BO_EQ ? "AmpEqual"
                                         : "~AmpEqual";
  shadowStep(fmt::format("amp_compare({}, {}, {}, {}, {}, {}, {})",
                         site(Node, Operation::Compare, A.Native, Symbol),
                         codeOf(A.Native), Holds, A.Real, A.Shadow, B.Real,
                         B.Shadow));
  return fmt::format("{} {} {}", switched(A.Real, A.Native, Node, "round"),
                     Symbol, switched(B.Real, A.Native, Node, "round"));
}

/// From left to right, but as gcc has them once it has tidied the expression:
/// it moves a variable to the right where it can, and -a + b is b - a.
std::pair<Weaver::Value, Weaver::Value>
Weaver::operands(const BinaryOperator &Binary) {
  const Expr &Left = *Binary.getLHS(), &Right = *Binary.getRHS();
  BinaryOperatorKind Op = Binary.getOpcode();
  auto IsNegation = [](const Expr &Operand) {
    const auto *Sign = dyn_cast<UnaryOperator>(Operand.IgnoreParenImpCasts());
    return Sign && Sign->getOpcode() == UO_Minus;
  };
  const auto *Name = dyn_cast<DeclRefExpr>(Left.IgnoreParenLValueCasts());
  bool Moves = Name && !Name->getDecl()->getType()->isReferenceType() &&
               Op != BO_Sub && Op != BO_Div;
  if (Options.ForGcc && Right.HasSideEffects(Context) &&
      (Moves || (Op == BO_Add && IsNegation(Left) && !IsNegation(Right)))) {
    Value B = value(Right);
    return {value(Left), B};
  }
  Value A = value(Left);
  return {A, value(Right)};
}

Weaver::Value Weaver::update(const Expr &Node, Place *Used) {
  const auto *Binary = dyn_cast<BinaryOperator>(&Node);
  const auto *Unary = dyn_cast<UnaryOperator>(&Node);
  const Expr &Target = Binary ? *Binary->getLHS() : *Unary->getSubExpr();
  Format Native = formatOfType(Node.getType());
  bool IsPlain = Binary && Binary->getOpcode() == BO_Assign;

  // Before C++17, gcc finds the place for a call's result ahead of the call.
  std::optional<Place> To;
  if (IsPlain && Options.ForGcc && !Context.getLangOpts().CPlusPlus17 &&
      isa<CallExpr>(bare(*Binary->getRHS())))
    To = place(Target);
  Value New = Binary ? value(*Binary->getRHS())
                     : constant(castTo(Native, "1"), Native, {});
  if (!To)
    To = place(Target);
  Value Old;
  if (!IsPlain) {
    Old = load(*To, Target);
    BinaryOperatorKind Op =
        Binary ? BinaryOperator::getOpForCompoundAssignment(Binary->getOpcode())
        : Unary->isIncrementOp() ? BO_Add
                                 : BO_Sub;
    New = arithmetic(Node, Op, convert(Old, New.Native, Target), New);
    New = convert(New, Native, Node);
  }
  New = rounded(New, Target);
  step(To->Lvalue + " = " + New.Real);
  storeShadow(*To, New);
  Current->HasSites |= !Options.Perturbs;
  if (Used)
    *Used = *To;
  return Unary && Unary->isPostfix() ? Old : New;
}

} // namespace amp
