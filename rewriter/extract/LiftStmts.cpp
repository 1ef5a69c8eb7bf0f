// Lifts function bodies.
#include "amp/model/Uses.h"
#include "extract/Lifter.h"

#include <clang/AST/StmtCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <llvm/Support/SaveAndRestore.h>

using llvm::dyn_cast;
using llvm::isa;

namespace amp {

void Lifter::defineFunction(const clang::FunctionDecl &Defined) {
  Id<Function> Lifted = functionOf(Defined);
  llvm::SaveAndRestore Outer(Current, Lifted);
  for (const clang::ParmVarDecl *Parameter : Defined.parameters())
    if (Parameter->hasDefaultArg() && !Parameter->hasInheritedDefaultArg() &&
        !Parameter->hasUninstantiatedDefaultArg())
      bind(declOf(*Parameter), *Parameter->getDefaultArg());
  if (!Defined.doesThisDeclarationHaveABody() || Defined.isDefaulted() ||
      !Defined.getBody())
    return;

  Function &F = P.Functions[Lifted];
  F.IsExported |= F.IsExternal && Unit.InSharedLibrary &&
                  Defined.getVisibility() != clang::HiddenVisibility;
  if (!Index.Defined
           .emplace(Lifted, Map.hashOf(Defined.getLocation()), Configuration)
           .second) {
    auto Text = Sources.getExpansionRange(Defined.getSourceRange());
    Repeated[Text.getBegin()] = Text.getEnd();
    return;
  }
  Stmt Body{StmtKind::Block};
  if (const auto *Constructor = dyn_cast<clang::CXXConstructorDecl>(&Defined))
    for (const clang::CXXCtorInitializer *Part : Constructor->inits())
      if (Part->isWritten())
        Body.Children.push_back(
            evaluate(Part->getAnyMember()
                         ? bind(declOf(*Part->getAnyMember()), *Part->getInit())
                         : lift(Part->getInit())));
  Body.Children.push_back(liftStmt(Defined.getBody()));
  Span Extent =
      spanInFile(Sources.getExpansionLoc(Defined.getBeginLoc()),
                 Sources.getExpansionRange(Defined.getEndLoc()).getEnd());
  clang::SourceLocation Brace = Defined.getBody()->getBeginLoc();
  F.Definitions.push_back(
      {P.Stmts.add(std::move(Body)), Extent,
       Brace.isFileID() && isa<clang::CompoundStmt>(Defined.getBody())
           ? placeOf(Brace)
           : Span()});
}

Id<Stmt> Lifter::evaluate(Id<Expr> Value) {
  return P.Stmts.add({StmtKind::Expression, {}, Value});
}

void Lifter::liftEffectsOf(const clang::Expr *Unlifted) {
  if (Unlifted && !Unlifted->isInstantiationDependent() &&
      Unlifted->HasSideEffects(Context))
    add({.Operands = {lift(Unlifted)}, .At = placeOf(Unlifted->getExprLoc())});
}

void Lifter::claimUsesIn(const clang::Stmt *S) {
  if (!S)
    return;
  if (isa<clang::DeclRefExpr, clang::MemberExpr>(S))
    Claimed.insert(llvm::cast<clang::Expr>(S)->getExprLoc());
  for (const clang::Stmt *Child : S->children())
    claimUsesIn(Child);
}

void Lifter::liftDeclarations(Stmt &Node, const clang::DeclStmt &S,
                              bool InBlock) {
  if (InBlock && !S.isSingleDecl())
    splitDeclarators(llvm::to_vector_of<const clang::Decl *>(S.decls()));
  for (const clang::Decl *Member : S.decls()) {
    const auto *Variable = dyn_cast<clang::VarDecl>(Member);
    if (!Variable)
      continue;
    Id<Decl> Declared = declOf(*Variable);
    Node.Declared.push_back(Declared);
    if (!Variable->hasInit())
      continue;
    // The names of a structured binding take their types unseen.
    Node.Children.push_back(
        evaluate(isa<clang::DecompositionDecl>(Variable)
                     ? add({.Operands = {lift(Variable->getInit())},
                            .At = placeOf(Variable->getLocation())})
                     : bind(Declared, *Variable->getInit())));
  }
}

Id<Stmt> Lifter::liftRangeLoop(const clang::CXXForRangeStmt &S) {
  const clang::VarDecl &Variable = *S.getLoopVariable();
  Id<Decl> Declared = declOf(Variable);
  Id<Expr> Range = lift(S.getRangeInit());
  Expr Element{.Ty = P.Decls[Declared].Ty,
               .Operands = {Range},
               .At = placeOf(S.getColonLoc())};
  TypeKind Kind = P.Exprs[Range].Ty.Kind;
  if (!isa<clang::DecompositionDecl>(Variable) &&
      (Kind == TypeKind::Array || Kind == TypeKind::Container)) {
    Element.Kind = ExprKind::Dereference;
    Element.Ty =
        typeOf(Variable.getInit()->IgnoreUnlessSpelledInSource()->getType());
    // No text holds the element, so no cast can stand between the two.
    Element.IsPlace = true;
    // A container that has `data` keeps its elements side by side.
    if (const auto *Class = S.getRangeInit()->getType()->getAsCXXRecordDecl();
        Class && !Class->lookup(&Context.Idents.get("data")).empty())
      Element.Text = "data";
  }
  Id<Expr> Next = add({.Kind = ExprKind::Bind,
                       .Ty = P.Decls[Declared].Ty,
                       .Operands = {add(std::move(Element))},
                       .Referenced = Declared});
  return P.Stmts.add({StmtKind::Loop, {}, {}, Next, {liftStmt(S.getBody())}});
}

Id<Stmt> Lifter::liftStmt(const clang::Stmt *S, bool InBlock) {
  if (!S)
    return {};
  Stmt Node{StmtKind::Block, outermostSpanOf(S->getSourceRange())};
  auto AddChild = [&](const clang::Stmt *Child) {
    if (Child)
      Node.Children.push_back(liftStmt(Child, isa<clang::CompoundStmt>(S)));
  };
  // A block of the declarations in a statement's head, and then the statement.
  auto Headed = [&](StmtKind Kind, const auto &Whole, const clang::Stmt *Init,
                    std::initializer_list<const clang::Stmt *> Bodies,
                    const clang::Expr *Step = nullptr) {
    AddChild(Init);
    AddChild(Whole.getConditionVariableDeclStmt());
    Stmt Inner{Kind, Node.Whole, lift(Whole.getCond()), lift(Step)};
    // In `if (double x = f())`, the test has no text but the declaration's.
    if (Whole.getConditionVariable())
      walk(P, Inner.Value, [&](Id<Expr> Part) {
        P.Exprs[Part].Whole = {};
        return true;
      });
    for (const clang::Stmt *Body : Bodies)
      if (Body)
        Inner.Children.push_back(liftStmt(Body));
    Node.Children.push_back(P.Stmts.add(std::move(Inner)));
  };

  if (const auto *Value = dyn_cast<clang::Expr>(S)) {
    Node.Kind = StmtKind::Expression;
    Node.Value = lift(Value);
  } else if (const auto *Declarations = dyn_cast<clang::DeclStmt>(S)) {
    liftDeclarations(Node, *Declarations, InBlock);
  } else if (const auto *If = dyn_cast<clang::IfStmt>(S)) {
    Headed(StmtKind::If, *If, If->getInit(), {If->getThen(), If->getElse()});
  } else if (const auto *For = dyn_cast<clang::ForStmt>(S)) {
    Headed(StmtKind::Loop, *For, For->getInit(), {For->getBody()},
           For->getInc());
  } else if (const auto *While = dyn_cast<clang::WhileStmt>(S)) {
    Headed(StmtKind::Loop, *While, nullptr, {While->getBody()});
  } else if (const auto *Switch = dyn_cast<clang::SwitchStmt>(S)) {
    Headed(StmtKind::Switch, *Switch, Switch->getInit(), {Switch->getBody()});
  } else if (const auto *Range = dyn_cast<clang::CXXForRangeStmt>(S)) {
    AddChild(Range->getInit());
    Node.Children.push_back(liftRangeLoop(*Range));
  } else if (const auto *Do = dyn_cast<clang::DoStmt>(S)) {
    Node.Kind = StmtKind::DoLoop;
    AddChild(Do->getBody());
    Node.Value = lift(Do->getCond());
  } else if (const auto *Return = dyn_cast<clang::ReturnStmt>(S)) {
    Node.Kind = StmtKind::Return;
    if (const clang::Expr *Returned = Return->getRetValue())
      Node.Value = bind(P.Functions[Current].Result, *Returned);
  } else if (const auto *Case = dyn_cast<clang::SwitchCase>(S)) {
    Node.Kind = StmtKind::Label;
    AddChild(Case->getSubStmt());
  } else if (const auto *Parallel =
                 dyn_cast<clang::OMPExecutableDirective>(S)) {
    // Clauses name variables, whatever their types.
    for (const clang::OMPClause *Clause : Parallel->clauses())
      for (const clang::Stmt *Named : Clause->children())
        claimUsesIn(Named);
    Node.Kind = StmtKind::Opaque;
    Node.Directive =
        llvm::omp::getOpenMPDirectiveName(Parallel->getDirectiveKind());
    if (Parallel->hasAssociatedStmt())
      AddChild(Parallel->getRawStmt());
  } else if (isa<clang::AsmStmt>(S)) {
    Node.Kind = StmtKind::Opaque;
    Expr Operands{.At = placeOf(S->getBeginLoc())};
    liftChildren(Operands, *S);
    Node.Value = add(std::move(Operands));
  } else {
    Node.Kind =
        isa<clang::BreakStmt>(S)      ? StmtKind::Break
        : isa<clang::ContinueStmt>(S) ? StmtKind::Continue
        : isa<clang::GotoStmt>(S)     ? StmtKind::Goto
        : isa<clang::LabelStmt>(S)    ? StmtKind::Label
        : isa<clang::CompoundStmt, clang::NullStmt, clang::AttributedStmt>(S)
            ? StmtKind::Block
            : StmtKind::Opaque;
    for (const clang::Stmt *Child : S->children())
      AddChild(Child);
  }
  return P.Stmts.add(std::move(Node));
}

} // namespace amp
