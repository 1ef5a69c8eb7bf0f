// Shadows across calls, and calls of the library that compute or move reals.
#include "amp/model/Library.h"
#include "instrument/Weaver.h"

#include <clang/AST/Attr.h>

using namespace clang;

namespace amp {
namespace {

bool printsLikePrintf(const FunctionDecl &Function) {
  const auto *Attribute = Function.getAttr<FormatAttr>();
  return Function.isVariadic() &&
         ((Attribute && Attribute->getType()->getName().contains("printf")) ||
          (isLibrary(Function) && Function.getIdentifier() &&
           Function.getName().contains("printf")));
}

/// What a pointer, or an iterator that wraps one, points to; else the iterator.
QualType elementOf(QualType Iterator) {
  if (Iterator->isPointerType())
    return Iterator->getPointeeType();
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Iterator->getAsCXXRecordDecl());
  if (!Class || Class->getTemplateArgs()[0].getKind() != TemplateArgument::Type)
    return Iterator;
  QualType First = Class->getTemplateArgs()[0].getAsType();
  return First->isPointerType() ? First->getPointeeType() : Iterator;
}

bool mayHoldReals(const Expr &Pointer) {
  const Type *Pointee =
      Pointer.IgnoreParenCasts()->getType()->getPointeeOrArrayElementType();
  return !Pointee->isIntegerType() || Pointee->isCharType();
}

} // namespace

/// std::min and std::max, without the addresses that they would take.
Weaver::Value Weaver::extremum(const CallExpr &Call, bool IsMax) {
  Value Both[2];
  for (unsigned I : {0, 1}) {
    unsigned Next = evaluatesArgumentsBackwards() ? 1 - I : I;
    Both[Next] = value(*Call.getArg(Next));
  }
  std::string Second = temporary("bool", 'b');
  step(Second + " = " + compare(Call, BO_LT, Both[!IsMax], Both[IsMax]));
  auto Pick = [&](std::string Value::*Part) {
    return fmt::format("({} ? {} : {})", Second, Both[1].*Part, Both[0].*Part);
  };
  return {hold(Both[0].Native, Pick(&Value::Real)),
          shadow(Pick(&Value::Shadow)), Both[0].Native};
}

Weaver::Value Weaver::libm(const CallExpr &Call, unsigned Function) {
  Format Native = formatOfType(Call.getType());
  unsigned Count = Call.getNumArgs();
  std::vector<std::string> Arguments(Count);
  std::vector<std::string> Operands(3, "0, " + exactShadow(Native, "0"));
  for (unsigned I = 0; I < Count; ++I) {
    unsigned Next = evaluatesArgumentsBackwards() ? Count - 1 - I : I;
    const Expr &Argument = *Call.getArg(Next);
    Value Operand;
    if (isReal(Argument.getType())) {
      Operand = value(Argument);
      Arguments[Next] = Operand.Real;
      Operand = convert(Operand, Native, Argument);
    } else {
      visit(&Argument, false);
      Arguments[Next] = text(Argument);
      if (!isLiteral(Argument, Context)) {
        std::string Type = Argument.getType().getCanonicalType().getAsString(
            Context.getPrintingPolicy());
        std::string Held =
            temporary(Argument.getType()->isBuiltinType() ? Type : "long", 'i');
        step(Held + " = (" + std::exchange(Arguments[Next], Held) + ")");
      }
      Operand.Real = castTo(Native, Arguments[Next]);
      Operand.Shadow = exactShadow(Native, Operand.Real);
    }
    Operands[Next] = Operand.Real + ", " + Operand.Shadow;
  }
  std::string Real = fmt::format("{}({})", text(*Call.getCallee()),
                                 fmt::join(Arguments, ", "));
  // `expf` can differ from `exp` rounded, and retyped code calls that.
  if (Options.Perturbs && Native == Format::Double &&
      isLibm(libmName(Function)))
    Real = fmt::format("*{} == AmpRounds ? (amp_real_d)__builtin_{}f({}) : {}",
                       mark(Call), libmName(Function).str(),
                       fmt::join(Arguments, ", "), Real);
  Real = hold(Native, switched(Real, Native, Call));
  std::string Site = site(Call, Operation::Call, Native, libraryName(Call));
  if (libraryName(Call).starts_with("sqrt") && !Options.TalliesAll &&
      takesInline())
    return {Real,
            shadow(fmt::format("amp_inline_sqrt_{}({}, {}, {}, {}, {}, 1)",
                               suffixOf(Native), Site, Operands[0], Operands[1],
                               Real, tag(Call, Operation::Call, Native))),
            Native, false};
  return {
      Real,
      shadow(fmt::format("amp_call({}, {}, {}, {}, {})", Site, codeOf(Native),
                         Function, fmt::join(Operands, ", "), Real)),
      Native, false};
}

Weaver::Sink Weaver::passing(int Position) {
  return [this, Position](const Value &Passed) {
    shadowStep(fmt::format("amp_pass({}, {}, {}, {})", Position,
                           codeOf(Passed.Native), Passed.Real, Passed.Shadow));
    return Passed.Real;
  };
}

Weaver::Sink Weaver::returning() {
  return [this](const Value &Result) {
    shadowStep(fmt::format("amp_return({}, {}, {})", codeOf(Result.Native),
                           Result.Real, Result.Shadow));
    return Result.Real;
  };
}

/// An argument for a reference. A double that is only read has a switch.
void Weaver::refer(const Expr &Argument) {
  visit(&Argument, false);
  if (!Options.Perturbs || inConstexpr() ||
      !Context.getLangOpts().CPlusPlus11 ||
      !Context.hasSameType(Argument.getType(), Context.DoubleTy.withConst()) ||
      !Argument.IgnoreImplicit()->isLValue() ||
      isa<InitListExpr, CXXDefaultArgExpr>(Argument.IgnoreImplicit()))
    return;
  Edits.wrap(range(Argument.getSourceRange()),
             fmt::format("amp_referred({}, (",
                         compose("0", [&] { return '*' + mark(Argument); })),
             "))");
}

/// `Callee` is null for a call through a pointer.
void Weaver::pass(ArrayRef<const Expr *> Arguments,
                  const FunctionDecl *Callee) {
  // A library's operator() leads on to a function of the project's.
  bool Receives = !Callee || !isLibrary(*Callee) ||
                  Callee->getOverloadedOperator() == OO_Call;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  bool Prints =
      Callee &&
      (printsLikePrintf(*Callee) ||
       (Method && !Receives && Method->getOverloadedOperator() == OO_LessLess));
  for (auto [Position, Argument] : llvm::enumerate(Arguments)) {
    bool IsValue = Argument->isPRValue();
    bool IsNamed =
        !Callee || !Callee->isVariadic() || Position < Callee->getNumParams();
    if (IsValue && isReal(Argument->getType()) && Prints &&
        !(Receives && IsNamed) && !Options.Perturbs)
      root(*Argument, [](const Value &Shown) {
        return fmt::format("amp_shown({}, {}, {})", codeOf(Shown.Native),
                           Shown.Real, Shown.Shadow);
      });
    else if (!IsValue && Receives)
      refer(*Argument);
    else if (!Receives || !IsNamed)
      visit(Argument, false);
    else if (isReal(Argument->getType()))
      root(*Argument, passing(Position));
    else
      produce(*Argument);
  }
}

void Weaver::visitCall(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (Call.isUnevaluatedBuiltinCall(Context) || isa<UserDefinedLiteral>(Call) ||
      (!Options.Perturbs && visitLibraryCall(Call)))
    return;
  ArrayRef<const Expr *> Arguments(Call.getArgs(), Call.getNumArgs());
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (!isa<CXXOperatorCallExpr>(Call))
    visit(Call.getCallee(), false);
  else if (Method) {
    visit(Arguments.front(), false);
    Arguments = Arguments.drop_front();
    if (Method->isTrivial() && Method->getOverloadedOperator() == OO_Equal)
      if (std::string Layout = layout(Call.getType(), Call); !Layout.empty()) {
        send(*Arguments.front());
        Edits.wrap(range(Call.getSourceRange()), "amp_adopted(",
                   ", " + Layout + ")");
        return;
      }
  }
  pass(Arguments, Callee);

  if (!Callee || !isLibrary(*Callee))
    return;
  Format Result = formatOfType(Call.getType());
  bool Updates =
      CXXOperatorCallExpr::isAssignmentOp(Callee->getOverloadedOperator()) &&
      Callee->getOverloadedOperator() != OO_Equal;
  if (Result == Format::Wider && (Call.isPRValue() || Updates))
    list(Call, WiderReason);
  else if (Result != Format::None && Call.isPRValue() &&
           Callee->getIdentifier() &&
           llvm::any_of(Arguments, [&](const Expr *Argument) {
             return Callee->getPrimaryTemplate() ||
                    formatOfType(Argument->getType()) != Format::None;
           }))
    list(Call, Callee->getNameAsString() + " computes inside a library");
}

/// Calls that move reals where no instrumented code sees it.
bool Weaver::visitLibraryCall(const CallExpr &Call) {
  StringRef Name = libraryName(Call);
  unsigned Count = Call.getNumArgs();
  if (Count == 3 && llvm::is_contained({"memcpy", "memmove", "memset"}, Name) &&
      mayHoldReals(*Call.getArg(0))) {
    pass({Call.getArgs(), Count}, Call.getDirectCallee());
    Edits.replace(range(Call.getCallee()->getSourceRange()),
                  Name == "memset" ? "amp_memset" : "amp_memmove");
    return true;
  }
  if (!Count || !Context.getLangOpts().CPlusPlus11 || inConstexpr())
    return false;
  std::string Text = isa<CXXMemberCallExpr>(Call)
                         ? containerCall(cast<CXXMemberCallExpr>(Call), Name)
                         : algorithmCall(Call, Name);
  if (!Text.empty())
    Edits.replace(range(Call.getSourceRange()), Text);
  return !Text.empty();
}

std::string Weaver::algorithmCall(const CallExpr &Call, StringRef Name) {
  const Expr &First = *Call.getArg(0);
  bool Swaps = Name == "swap" && Call.getNumArgs() == 2;
  bool Fills = Name == "fill" && Call.getNumArgs() == 3;
  if (!(Swaps || Fills) ||
      layout(Swaps ? First.getType() : elementOf(First.getType()), Call)
          .empty())
    return {};
  pass({Call.getArgs(), Call.getNumArgs()}, Call.getDirectCallee());
  std::string Start = fmt::format(
      "({{ auto {0}amp_a = ({1}); auto {0}amp_b = ({2}); {3}(amp_a, amp_b",
      Swaps ? "&" : "", text(First), text(*Call.getArg(1)),
      text(*Call.getCallee()));
  if (Swaps)
    return Start + "); amp_swap(amp_address(amp_a), amp_address(amp_b), "
                   "sizeof amp_a); })";
  return Start + ", " + text(*Call.getArg(2)) +
         "); for (; amp_a != amp_b; ++amp_a) "
         "amp_clear(amp_address(*amp_a), sizeof *amp_a); })";
}

std::string Weaver::containerCall(const CXXMemberCallExpr &Call,
                                  StringRef Name) {
  const auto *Member = dyn_cast<MemberExpr>(Call.getCallee());
  const auto *Container =
      dyn_cast<ClassTemplateSpecializationDecl>(Call.getRecordDecl());
  bool Appends = Name.ends_with("_back");
  if (!(Appends || Name == "assign" || Name == "fill") || !Member ||
      Member->isImplicitAccess() || !Container ||
      !llvm::is_contained({"vector", "deque", "list", "array"},
                          Container->getName()))
    return {};
  QualType Element = Container->getTemplateArgs()[0].getAsType();
  std::string Layout = layout(Element, Call);
  ArrayRef<const Expr *> Arguments(Call.getArgs(), Call.getNumArgs());
  bool Copies =
      Context.hasSameUnqualifiedType(Element, Arguments.back()->getType());
  const Expr *Object = Member->getBase()->IgnoreImplicit();
  if (const auto *Arrow = dyn_cast<CXXOperatorCallExpr>(Object);
      Arrow && Arrow->getOperator() == OO_Arrow)
    Object = Arrow->getArg(0);
  if (Layout.empty() || !(Copies || Appends) ||
      !(Member->isArrow() || Object->isLValue()))
    return {};

  visit(Object, false);
  pass(Arguments.drop_back(Copies), Call.getDirectCallee());
  if (Copies)
    send(*Arguments.back());
  std::string Start = fmt::format("auto &amp_to = {}({}); ",
                                  Member->isArrow() ? "*" : "", text(*Object));
  std::string Made =
      fmt::format("amp_to.{}({}); ", Name.str(),
                  Edits.text(range({Arguments.front()->getBeginLoc(),
                                    Arguments.back()->getEndLoc()})));
  if (!Appends)
    return fmt::format("({{ {0}{1}for (auto &amp_item : amp_to) "
                       "amp_sent(amp_adopted(amp_item, {2}), {2}); }})",
                       Start, Made, Layout);
  // A vector that grows moves its elements, and not always by memmove.
  if (Container->getName() == "vector")
    Made = "AmpAddress amp_old = amp_to.data(); " + Made +
           "if (amp_old != amp_to.data()) amp_copy(amp_to.data(), amp_old, "
           "(amp_to.size() - 1) * sizeof amp_to.back()); ";
  return fmt::format(
      "({}({{ {}{}__builtin_addressof(amp_adopted(amp_to.back(), {})); }}))",
      Call.isGLValue() ? "*" : "(void)", Start, Made, Layout);
}

} // namespace amp
