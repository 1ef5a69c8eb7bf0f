// Statements, lambdas and OpenMP.
#include "instrument/Weaver.h"

#include <clang/AST/StmtOpenMP.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace amp {
namespace {

/// The use that the compiler makes up for a variable declared in a condition.
bool isConditionVariable(const Stmt &Parent, const Stmt &Child) {
  auto Matches = [&](const auto *Statement) {
    return Statement && Statement->getConditionVariable() &&
           Statement->getCond() == &Child;
  };
  return Matches(dyn_cast<IfStmt>(&Parent)) ||
         Matches(dyn_cast<WhileStmt>(&Parent)) ||
         Matches(dyn_cast<ForStmt>(&Parent)) ||
         Matches(dyn_cast<SwitchStmt>(&Parent));
}

bool isMirrored(OpenMPClauseKind Kind) {
  using namespace llvm::omp;
  return llvm::is_contained(
      {OMPC_private, OMPC_firstprivate, OMPC_lastprivate, OMPC_shared}, Kind);
}

} // namespace

std::vector<const Expr *> distinctChildren(const Expr &Node) {
  // A designator for a range of elements puts one expression in several.
  llvm::SetVector<const Expr *, std::vector<const Expr *>> Children;
  for (const Stmt *Child : Node.children())
    if (const auto *Part = dyn_cast_or_null<Expr>(Child))
      Children.insert(Part);
  return Children.takeVector();
}

void Weaver::visit(const Stmt *Code, bool IsDiscarded) {
  if (!Code || isa<ConstantExpr, UnaryExprOrTypeTraitExpr, CXXNoexceptExpr,
                   CXXDefaultArgExpr, CXXDefaultInitExpr, OpaqueValueExpr,
                   SubstNonTypeTemplateParmExpr>(Code))
    return;
  if (isUnexpanded(*Code))
    return leaveNative(Code, "it is inside a macro of the compiler's own");
  const auto *Node = dyn_cast<Expr>(Code);
  if (Node && (visitRoot(*Node, IsDiscarded) || visitObject(*Node)))
    return;
  // These hand on whether their value is used.
  if (Node && Node != Node->IgnoreParens())
    visit(Node->IgnoreParens(), IsDiscarded);
  else if (const auto *Full = dyn_cast<ExprWithCleanups>(Code))
    visit(Full->getSubExpr(), IsDiscarded);
  else if (const auto *Comma = dyn_cast<BinaryOperator>(Code);
           Comma && Comma->isCommaOp()) {
    visit(Comma->getLHS());
    visit(Comma->getRHS(), IsDiscarded);
  } else
    visitChildren(*Code);
}

void Weaver::visitChildren(const Stmt &Code) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Code))
    return escape(Name);
  if (const auto *Call = dyn_cast<CallExpr>(&Code))
    return visitCall(*Call);
  if (const auto *Made = dyn_cast<CXXConstructExpr>(&Code))
    return pass({Made->getArgs(), Made->getNumArgs()}, Made->getConstructor());
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&Code))
    return lambda(*Lambda);
  if (const auto *Block = dyn_cast<CompoundStmt>(&Code))
    return block(*Block);
  if (const auto *Block = dyn_cast<StmtExpr>(&Code))
    return block(*Block->getSubStmt(), isReal(Block->getType()));
  if (const auto *Declarations = dyn_cast<DeclStmt>(&Code))
    return declarations(*Declarations, false);
  if (const auto *Loop = dyn_cast<CXXForRangeStmt>(&Code))
    return rangeLoop(*Loop);
  if (const auto *Directive = dyn_cast<OMPExecutableDirective>(&Code))
    return directive(*Directive);
  if (isa<PseudoObjectExpr, CXXTypeidExpr, BlockExpr, ArrayInitLoopExpr>(Code))
    return leaveNative(&Code, "this kind of expression is not instrumented");
  if (isa<ConstantExpr, SubstNonTypeTemplateParmExpr>(Code))
    return;
  if (const auto *Choice = dyn_cast<BinaryConditionalOperator>(&Code)) {
    visit(Choice->getCommon(), false);
    return visit(Choice->getFalseExpr(), false);
  }
  if (const auto *Return = dyn_cast<ReturnStmt>(&Code)) {
    const Expr *Result = Return->getRetValue();
    if (Result && Result->isPRValue() && isReal(Result->getType()))
      root(*Result, returning());
    else if (Result)
      produce(*Result);
    return;
  }

  if (const auto *Node = dyn_cast<Expr>(&Code)) {
    const auto *Binary = dyn_cast<BinaryOperator>(Node);
    if (Binary && Binary->getOpcode() != BO_Assign && !Binary->isLogicalOp()) {
      Format Right = formatOfType(Binary->getRHS()->getType());
      if (Right == Format::Wider ||
          formatOfType(Binary->getLHS()->getType()) == Format::Wider)
        list(Code, WiderReason);
      else if (Right != Format::None)
        list(Code, Binary->isCompoundAssignmentOp()
                       ? "it updates something that is no float or double"
                       : "<=> is not instrumented");
    }
    for (const Expr *Child : distinctChildren(*Node))
      visit(Child, Node->getType()->isVoidType());
    return;
  }
  const auto *If = dyn_cast<IfStmt>(&Code);
  auto Children = [&] {
    for (const Stmt *Child : Code.children())
      if (!(If && If->isConstexpr() && Child == If->getCond()) &&
          !(Child && isConditionVariable(Code, *Child)))
        visit(Child, !isa<AsmStmt>(Code));
  };
  if (isa<ForStmt, WhileStmt, DoStmt>(Code))
    loop(Code, Children);
  else
    Children();
}

void Weaver::block(const CompoundStmt &Block, bool GivesValue) {
  for (const Stmt *Next : Block.body())
    if (const auto *Declarations = dyn_cast<DeclStmt>(Next))
      declarations(*Declarations, true);
    else if (GivesValue && Next == Block.body_back() && isa<Expr>(Next))
      root(*cast<Expr>(Next), returning());
    else
      visit(Next);
}

void Weaver::declarations(const DeclStmt &Statement, bool CanFollow) {
  std::string After;
  for (const Decl *Declared : Statement.decls()) {
    // What was sent last lies on top.
    if (const auto *Variable = dyn_cast<VarDecl>(Declared))
      After.insert(0, declare(*Variable, CanFollow));
    else if (const auto *Class = dyn_cast<CXXRecordDecl>(Declared))
      for (const CXXMethodDecl *Method : Class->methods())
        if (Method->doesThisDeclarationHaveABody() && !Method->isDefaulted())
          function(Method);
  }
  if (CanFollow && !After.empty())
    Edits.wrap(range(Statement.getEndLoc()), "", After);
}

void Weaver::loop(const Stmt &Loop, const std::function<void()> &Inside) {
  unsigned Token = range(Loop.getBeginLoc()).First;
  Survey::Loop &Entry = Found.Loops[Token];
  Entry.Token = Token;
  Entry.Function = Scope.Function->getLocation();
  if (Scope.Loop)
    Scope.Loop->IsInnermost = false;
  Entry.Depth = Scope.Loop ? Scope.Loop->Depth + 1 : 1;
  llvm::SaveAndRestore Innermost(Scope.Loop, &Entry);
  Inside();
}

/// `for (double X : V)` would copy where no shadow can follow, so it becomes
/// `for (auto &&amp_item : V) { double X = amp_item; ... }`.
void Weaver::rangeLoop(const CXXForRangeStmt &Loop) {
  visit(Loop.getInit());
  visit(Loop.getRangeInit(), false);
  const VarDecl &Variable = *Loop.getLoopVariable();
  const auto *Copy =
      dyn_cast<ImplicitCastExpr>(Variable.getInit()->IgnoreParens());
  bool ReadsReal = isReal(Variable.getType()) && Copy &&
                   Copy->getCastKind() == CK_LValueToRValue;
  const auto *Made = dyn_cast<CXXConstructExpr>(Variable.getInit());
  bool CopiesObject =
      Made && Made->getConstructor()->isTrivial() && Variable.getIdentifier() &&
      Context.hasSameUnqualifiedType(
          Made->getArg(0)->IgnoreImpCasts()->getType(), Variable.getType()) &&
      !layout(Variable.getType(), Loop).empty();
  if (!ReadsReal)
    Found.Escaped.insert(&Variable);
  addCompanion(Variable);

  loop(Loop, [&] {
    visit(Loop.getBody());
    if (!ReadsReal && !CopiesObject)
      return;
    std::string Item = "amp_item", After;
    if (ReadsReal) {
      Item = compose("+amp_item", [&] {
        Value Read = load(
            {"amp_item", formatOfType(Variable.getType()), "", "&amp_item"},
            *Copy->getSubExpr());
        if (Place To = placeOf(Variable); !To.Companion.empty())
          storeShadow(To, Read);
        Current->HasSites = true;
        return Read.Real;
      });
    }
    if (companionOf(&Variable).empty())
      After = statement(fmt::format(
          "amp_copy({}, __builtin_addressof(amp_item), sizeof amp_item)",
          addressOf(Variable)));
    TokenRange Head = range({Variable.getBeginLoc(), Variable.getLocation()});
    TokenRange Body = range(Loop.getBody()->getSourceRange());
    if (List.Tokens[Body.Last].Text != ";" &&
        List.Tokens[Body.Last + 1].Text == ";")
      ++Body.Last;
    Edits.wrap(Body,
               fmt::format("{{ {} = {};{} ", Edits.text(Head), Item, After),
               " }");
    Edits.replace(Head, "auto &&amp_item");
  });
}

/// A companion is captured as its variable is.
void Weaver::lambda(const LambdaExpr &Lambda) {
  for (const LambdaCapture &Capture : Lambda.explicit_captures()) {
    if (!Capture.capturesVariable())
      continue;
    if (Lambda.isInitCapture(&Capture))
      leaveNative(cast<VarDecl>(Capture.getCapturedVar())->getInit(),
                  "it initialises a lambda's capture");
    else if (std::string Name = companionOf(Capture.getCapturedVar());
             !Name.empty())
      Edits.wrap(range(Capture.getLocation()), "",
                 (Capture.getCaptureKind() == LCK_ByRef ? ", &" : ", ") + Name);
  }
  // A copy of a variable in memory gets a companion of its own.
  llvm::SaveAndRestore Outer(Copied, Copied);
  for (const LambdaCapture &Capture : Lambda.captures()) {
    const ValueDecl *Variable =
        Capture.capturesVariable() ? Capture.getCapturedVar() : nullptr;
    if (!Variable || Capture.getCaptureKind() != LCK_ByCopy ||
        Lambda.isMutable() || Lambda.isInitCapture(&Capture) ||
        Options.Perturbs || !companionOf(Variable).empty())
      continue;
    QualType Type = Variable->getType().getNonReferenceType();
    if (!isReal(Type) || Type.isVolatileQualified())
      continue;
    Copied.insert(Variable);
    Edits.wrap(range(Lambda.getIntroducerRange().getEnd()),
               fmt::format(", {} = __builtin_is_constant_evaluated() ? "
                           "AMP_EXACT_d(0) : amp_shadow_at({}, &{})",
                           companionOf(Variable), codeOf(formatOfType(Type)),
                           Variable->getName().str()),
               "");
  }
  const FunctionTemplateDecl *Generic = Lambda.getDependentCallOperator();
  if (!Generic)
    return function(Lambda.getCallOperator());
  std::vector<const FunctionDecl *> Instances;
  for (const FunctionDecl *Next : Generic->specializations())
    if (Next->doesThisDeclarationHaveABody())
      Instances.push_back(Next);
  if (!Instances.empty())
    function(Instances);
}

/// For code that is otherwise left alone. Gives whether there were any.
bool Weaver::lambdasIn(const Stmt *Code) {
  const auto *Lambda = dyn_cast_or_null<LambdaExpr>(Code);
  if (Lambda)
    lambda(*Lambda);
  else if (Code)
    return llvm::count_if(Code->children(),
                          [&](const Stmt *Child) { return lambdasIn(Child); });
  return Lambda;
}

/// A companion is shared or private as its variable is.
void Weaver::clauses(const OMPExecutableDirective &Directive) {
  std::string Added;
  for (const OMPClause *Clause : Directive.clauses()) {
    if (Clause->isImplicit())
      continue;
    OpenMPClauseKind Kind = Clause->getClauseKind();
    for (const Stmt *Child : Clause->children()) {
      const auto *Name = dyn_cast_or_null<DeclRefExpr>(Child);
      if (Name && isReal(Name->getType()) && Kind == llvm::omp::OMPC_reduction)
        list(*Name, "OpenMP combines this reduction, without shadows");
      if (!Name || !isMirrored(Kind))
        escape(Child);
      else if (std::string Mirror = companionOf(Name->getDecl());
               !Mirror.empty())
        Added +=
            fmt::format(" {}({})", getOpenMPClauseName(Kind).str(), Mirror);
    }
  }
  if (Added.empty())
    return;
  TokenRange Pragma = range(Directive.getBeginLoc());
  Edits.replace(Pragma, List.Tokens[Pragma.First].Text + Added);
}

void Weaver::directive(const OMPExecutableDirective &Directive) {
  clauses(Directive);
  if (Directive.isStandaloneDirective())
    return;
  const Stmt *Body = Directive.getRawStmt();
  OpenMPDirectiveKind Kind = Directive.getDirectiveKind();
  if (isa<OMPAtomicDirective>(Directive))
    return leaveNative(Body, "it is an OpenMP atomic");
  if (isOpenMPTargetExecutionDirective(Kind))
    return leaveNative(Body, "it is an OpenMP target region");
  const auto *Loops = dyn_cast<OMPLoopBasedDirective>(&Directive);
  if (!Loops)
    return region(
        *Body,
        !isa<OMPSectionsDirective, OMPParallelSectionsDirective>(Directive));

  // The loops that OpenMP divides must keep their form.
  std::function<void(const Stmt &, unsigned)> Descend = [&](const Stmt &Code,
                                                            unsigned Left) {
    if (!Left)
      return region(Code, true);
    const Stmt *Loop = Code.IgnoreContainers();
    const auto *For = dyn_cast<ForStmt>(Loop);
    const auto *Range = dyn_cast<CXXForRangeStmt>(Loop);
    if (!For && !Range)
      return leaveNative(&Code, "OpenMP joins these loops");
    const Stmt *Inner = For ? For->getBody() : Range->getBody();
    if (Range)
      Found.Escaped.insert(Range->getLoopVariable());
    for (const Stmt *Part : Loop->children())
      if (Part != Inner)
        leaveNative(Part, "it is the head of an OpenMP loop");
    loop(*Loop, [&] { Descend(*Inner, Left - 1); });
  };
  Descend(*Body, Loops->getLoopsNumber());
}

void Weaver::region(const Stmt &Body, bool MayDeclare) {
  llvm::SaveAndRestore Inside(
      Scope, {.Function = Scope.Function,
              .HasBlock = MayDeclare && isa<CompoundStmt>(Body),
              .HasReceived = Scope.HasReceived,
              .Loop = Scope.Loop});
  visit(&Body);
  closeFrame(Body, "");
}

void Weaver::closeFrame(const Stmt &Body, const std::string &Prologue) {
  if (!Scope.HasBlock)
    return;
  std::string Top = Scope.Declarations + Prologue;
  if (Scope.UsesSites || !Prologue.empty())
    Top = fmt::format(
        " AmpSite *const amp_sites = {}amp_enter();{}",
        inConstexpr() ? "__builtin_is_constant_evaluated() ? 0 : " : "", Top);
  if (!Top.empty())
    Edits.wrap(range(Body.getBeginLoc()), "", Top);
}

} // namespace amp
