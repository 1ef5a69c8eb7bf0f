// Follows control through a function's statements.
#include "Equations.h"

#include <llvm/Support/SaveAndRestore.h>

namespace amp::ranges {

Equations::Equations(const Setting &In, const Memory &Cells,
                     llvm::ArrayRef<Id<Expr>> Nodes)
    : In(In), P(In.Facts.P), Cells(Cells), Nodes(Nodes),
      Nothing(G.constant(Range::none())), Anything(G.constant({})),
      Zero(G.constant(Range::exactly(0))), One(G.constant(Range::exactly(1))) {}

void Equations::addStatement(Id<Stmt> Root) {
  Slots.clear();
  Followed.clear();
  Now.clear();
  Id<Function> Owner = In.Facts.Owners[Root];
  forEachExpr(P, Root, [&](Id<Expr> Each) {
    Id<Decl> Named = P.Exprs[Each].Referenced;
    if (!Named || P.Decls[Named].Owner != Owner || !isFollowed(Named) ||
        !Slots.try_emplace(Named, Followed.size()).second)
      return;
    Followed.push_back(Named);
    Now.push_back(P.Decls[Named].Kind == DeclKind::Parameter ||
                          Own.contains(Named)
                      ? own(Named)
                      : Anything);
  });

  Jumps.clear();
  if (In.Facts.WithGoto.contains(Owner)) {
    for (Id<Decl> Each : Followed)
      Jumps.push_back(G.open(Range::of(P.Decls[Each].Ty)));
    // The rest of the function may jump into a part of it.
    if (llvm::none_of(P.Functions[Owner].Definitions,
                      [&](const Definition &Of) { return Of.Body == Root; }))
      for (Node *Each : Jumps)
        Each->Inputs.push_back(Anything);
  }
  run(Root);
}

void Equations::addLoose(Id<Expr> Root) {
  Slots.clear();
  Now.clear();
  value(Root);
}

Equations::State Equations::merge(const State &A, const State &B) {
  State Merged = A;
  for (auto [Slot, Other] : llvm::zip(Merged, B))
    if (Slot == Nothing)
      Slot = Other;
    else if (Other != Slot && Other != Nothing)
      Slot = derive(G.add({Slot, Other}), {Derivation::Merge});
  return Merged;
}

std::set<unsigned> Equations::slotsStoredIn(Id<Stmt> Root) const {
  std::set<unsigned> Stored;
  forEachExpr(P, Root, [&](Id<Expr> Each) {
    if (auto Slot = Slots.find(variableStoredBy(P, P.Exprs[Each]));
        Slot != Slots.end())
      Stored.insert(Slot->second);
  });
  return Stored;
}

/// Whether a `goto` or an outer `switch` may lead into it.
bool Equations::isEnteredSideways(Id<Stmt> Loop) const {
  if (!Loop)
    return false;
  const Stmt &S = P.Stmts[Loop];
  return S.Kind == StmtKind::Label ||
         ((S.Kind != StmtKind::Switch || !Jumps.empty()) &&
          llvm::any_of(S.Children, [&](Id<Stmt> Child) {
            return isEnteredSideways(Child);
          }));
}

void Equations::jump() {
  for (auto [Target, Value] : llvm::zip(Jumps, Now))
    Target->Inputs.push_back(Value);
}

void Equations::run(Id<Stmt> Statement) {
  if (!Statement)
    return;
  const Stmt &S = P.Stmts[Statement];
  auto Leave = [&](std::optional<State> &To) {
    if (To)
      To = merge(*To, Now);
    Now = unreachable();
  };
  switch (S.Kind) {
  case StmtKind::Opaque:
    return runOpaque(Statement);
  case StmtKind::Loop:
  case StmtKind::DoLoop:
    return runLoop(Statement);
  case StmtKind::Switch:
    return runSwitch(S);
  case StmtKind::If: {
    Outcomes Both = branch(S.Value);
    Now = std::move(Both.True);
    run(S.Children.front());
    State Then = std::exchange(Now, std::move(Both.False));
    if (S.Children.size() > 1)
      run(S.Children[1]);
    Now = merge(Then, Now);
    return;
  }
  case StmtKind::Break:
    return Leave(Breaks);
  case StmtKind::Continue:
    return Leave(Continues);
  case StmtKind::Goto:
    jump();
    [[fallthrough]];
  case StmtKind::Return:
    value(S.Value);
    Now = unreachable();
    return;
  case StmtKind::Label:
    // The model does not say which jump leads to which label.
    if (!Jumps.empty())
      Now = merge(Now, Jumps);
    if (Switched || In.Known)
      Now = merge(Now, Switched.value_or(State(Now.size(), Anything)));
    break;
  case StmtKind::Block:
  case StmtKind::Expression:
    for (Id<Decl> Each : S.Declared)
      if (auto Slot = Slots.find(Each); Slot != Slots.end())
        Now[Slot->second] = Anything;
    value(S.Value);
    break;
  }
  for (Id<Stmt> Child : S.Children)
    run(Child);
}

void Equations::runSwitch(const Stmt &S) {
  value(S.Value);
  llvm::SaveAndRestore Head(Switched, {Now});
  llvm::SaveAndRestore Exits(Breaks, {Now});
  Now = unreachable();
  for (Id<Stmt> Child : S.Children)
    run(Child);
  Now = merge(Now, *Breaks);
}

/// Such as `try`, `asm` or an OpenMP directive. Each of its parts may run any
/// number of times, and stop anywhere.
void Equations::runOpaque(Id<Stmt> Statement) {
  const Stmt &S = P.Stmts[Statement];
  for (unsigned Slot : slotsStoredIn(Statement))
    Now[Slot] = Anything;

  State Before = Now;
  value(S.Value);
  for (Id<Stmt> Child : S.Children) {
    Now = Before;
    run(Child);
  }
  Now = Before;
  if (S.Children.empty() || S.Directive.empty())
    jump();
}

void Equations::runLoop(Id<Stmt> Loop) {
  const Stmt &S = P.Stmts[Loop];
  bool IsSideways = isEnteredSideways(Loop);
  // As in `while (1)` and `do ... while (0)`.
  std::optional<double> Verdict;
  if (S.Value && P.Exprs[S.Value].Kind == ExprKind::Literal &&
      !In.Facts.Configured.contains(S.Value))
    Verdict = P.Exprs[S.Value].Constant;
  std::set<unsigned> Varying;
  if (Verdict != 0.0 || S.Kind != StmtKind::DoLoop)
    Varying = slotsStoredIn(Loop);
  if (IsSideways)
    for (unsigned Slot = 0; Slot < Now.size(); ++Slot)
      Varying.insert(Slot);
  State Start = Now;
  for (unsigned Slot : Varying)
    Now[Slot] = G.open(Range::of(P.Decls[Followed[Slot]].Ty));
  State Head = Now;
  std::optional<Counter> Counts = IsSideways ? std::nullopt : counterOf(S);

  llvm::SaveAndRestore Exits(Breaks, {unreachable()});
  llvm::SaveAndRestore Skips(Continues, {unreachable()});
  auto Test = [&] {
    Outcomes Both = branch(S.Value);
    if (!Verdict || *Verdict == 0)
      Breaks = merge(*Breaks, Both.False);
    Now = std::move(Both.True);
  };
  bool IsOverRange = S.Step && P.Exprs[S.Step].Kind == ExprKind::Bind;
  if (IsOverRange) {
    value(S.Step);
    Breaks = merge(Head, Now);
  } else if (S.Kind == StmtKind::Loop && S.Value) {
    Test();
  }
  Node *CounterAtEntry = Counts ? Now[Counts->Slot] : nullptr;
  for (Id<Stmt> Child : S.Children)
    run(Child);
  Now = merge(Now, *Continues);
  if (S.Kind == StmtKind::DoLoop)
    Test();
  else if (!IsOverRange)
    value(S.Step);

  Node *Trips = Counts ? tripsOf(*Counts, CounterAtEntry) : Anything;
  OfLoop.emplace(Loop, Trips);
  for (unsigned Slot : Varying) {
    Node *Either = G.add({Start[Slot], Now[Slot]});
    Node *Bound = Counts && Slot != Counts->Slot
                      ? boundOf(Head[Slot], Start[Slot], Now[Slot], Trips,
                                P.Decls[Followed[Slot]].Ty)
                      : Anything;
    Head[Slot]->Inputs = {Either, Bound};
    Head[Slot]->Gives = [](auto X) { return meet(X[0], X[1]); };
  }
  Now = *Breaks;
}

Ranges::Proofs Equations::solve() {
  addInitialZeros();
  std::map<Id<Decl>, Node *> OfDecl;
  for (Id<Expr> Each : Nodes)
    if (Id<Decl> Named = P.Exprs[Each].Referenced)
      OfDecl[Named] = cell(Cells.of(Named));
  for (auto [Holder, Value] : Own)
    if (P.Decls[Holder].Kind != DeclKind::Parameter && !isFollowed(Holder))
      OfDecl[Holder] = Value;
  G.solve();

  Ranges::Proofs Found;
  for (const auto &[Each, Values] : OfExpr) {
    Range All = Range::none();
    for (const Node *Value : Values)
      All = join(All, Value->Value);
    Found.OfExpr[Each.Index] = meet(All, Range::of(P.Exprs[Each].Ty));
  }
  for (auto [Holder, Value] : OfDecl) {
    const Type &Ty = P.Decls[Holder].Ty;
    // What type an array of integers has, and so how they wrap, is not known.
    Found.OfDecl[Holder.Index] = isNumber(Ty)      ? converted(Value->Value, Ty)
                                 : Ty.holdsReals() ? Value->Value
                                                   : Range();
  }
  for (auto [Loop, Trips] : OfLoop) {
    Range &All =
        Found.Trips.try_emplace(Loop.Index, Range::exactly(0)).first->second;
    All = join(All, Trips->Value);
  }
  return Found;
}

} // namespace amp::ranges
