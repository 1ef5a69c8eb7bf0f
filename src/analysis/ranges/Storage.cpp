// Loads and stores.
#include "Equations.h"

namespace amp::ranges {
namespace {

/// Only its initialiser gives it values, wherever its address goes.
bool isConstant(const Survey &Facts, Id<Decl> Holder) {
  const Decl &D = Facts.P.Decls[Holder];
  return (D.Kind == DeclKind::Global || D.Kind == DeclKind::Local) &&
         D.Ty.IsConst && !D.Ty.IsVolatile && !D.IsReference &&
         !D.Ty.Indirections && !D.Ty.Struct &&
         (isNumber(D.Ty) || D.Ty.Kind == TypeKind::Array) &&
         !Facts.Links.Stores[Holder].empty() && !Facts.Exposed.contains(Holder);
}

/// Whether a global has its first value before any code runs.
bool isInitialisedEarly(const Survey &Facts, Id<Decl> Global) {
  const Program &P = Facts.P;
  bool HasValue = false, IsLate = false;
  for (Id<Expr> Store : Facts.Links.Stores[Global])
    if (P.Exprs[Store].Kind == ExprKind::Bind) {
      HasValue = true;
      walk(P, Store, [&](Id<Expr> Each) {
        const Expr &E = P.Exprs[Each];
        IsLate |= E.Kind == ExprKind::Call ||
                  (E.Kind == ExprKind::Variable && !E.Ty.IsConst);
        return true;
      });
    }
  return HasValue && !IsLate;
}

} // namespace

Id<Decl> holderOf(const Program &P, Id<Expr> Place) {
  const Expr &E = P.Exprs[Place];
  if (E.Kind == ExprKind::Variable || E.Kind == ExprKind::Member)
    return E.Referenced;
  bool Leads =
      E.Kind == ExprKind::Index ||
      (E.Kind == ExprKind::Dereference && E.Operands.size() == 1) ||
      (E.Kind == ExprKind::Binary && E.Op != Operator::Comma &&
       E.Ty.Kind == TypeKind::Pointer) ||
      (P.roleOf(E) == Role::Container &&
       llvm::StringRef(P.Functions[E.Callee].Name).ends_with("operator[]"));
  return Leads && !isNumber(P.Exprs[E.Operands[0]].Ty)
             ? holderOf(P, E.Operands[0])
             : Id<Decl>();
}

bool Equations::isFollowed(Id<Decl> Holder) const {
  const Decl &D = P.Decls[Holder];
  Memory::Cell Cell = In.Everywhere.of(Holder);
  return (D.Kind == DeclKind::Local || D.Kind == DeclKind::Parameter) &&
         isNumber(D.Ty) && !In.Everywhere.isLost(Cell) &&
         !In.Everywhere.isShared(Cell) && !In.Facts.Unordered.contains(Holder);
}

std::optional<unsigned> Equations::slotOf(Id<Expr> Place) const {
  const Expr &E = P.Exprs[Place];
  auto Found = Slots.find(E.Referenced);
  if (E.Kind != ExprKind::Variable || Found == Slots.end())
    return {};
  return Found->second;
}

Node *Equations::cell(Memory::Cell Of) {
  Node *&Found = OfCell[Of];
  if (!Found) {
    Found = G.open();
    if (Cells.isLost(Of))
      Found->Inputs.push_back(Anything);
  }
  return Found;
}

Node *Equations::own(Id<Decl> Holder) {
  Node *&Found = Own[Holder];
  if (Found)
    return Found;
  const Decl &D = P.Decls[Holder];
  Found = G.open(Range::of(D.Ty));
  cell(Cells.of(Holder))->Inputs.push_back(Found);
  if (D.Kind == DeclKind::Parameter && !In.Known &&
      In.Facts.Open.contains(D.Owner))
    Found->Inputs.push_back(Anything);
  return Found;
}

Node *Equations::guarded(Id<Decl> Holder, Node *Value) {
  if (!In.Given || !In.Given->Throughout.contains(Holder))
    return Value;
  return derive(G.limited(Value, In.Given->Throughout.at(Holder)), {});
}

Node *Equations::load(Id<Expr> Place) {
  if (auto Slot = slotOf(Place))
    return Now[*Slot];
  for (auto [Subject, Value] : llvm::reverse(Holding))
    if (isSameValue(P, Subject, Place))
      return Value;
  const Type &Ty = P.Exprs[Place].Ty;
  if (Ty.IsVolatile)
    return Anything;
  Id<Decl> Holder = holderOf(P, Place);
  Node *Held = Holder && isConstant(In.Facts, Holder) ? own(Holder)
                                                      : cell(Cells.of(Place));
  // A list's integers are converted here, where their type is known.
  return guarded(Holder,
                 G.add(Held, [Ty](auto X) { return converted(X[0], Ty); }));
}

void Equations::store(Id<Expr> Place, Node *Value) {
  Value = guarded(holderOf(P, Place), Value);
  ++Stores;
  if (auto Slot = slotOf(Place))
    Now[*Slot] = Value;
  cell(Cells.of(Place))->Inputs.push_back(Value);
  StoredIn[Cells.of(Place)].push_back(Value);
}

void Equations::store(Id<Decl> Holder, Node *Value) {
  Value = guarded(Holder, Value);
  bool IsParameter = P.Decls[Holder].Kind == DeclKind::Parameter;
  if (auto Slot = Slots.find(Holder); Slot != Slots.end() && !IsParameter) {
    ++Stores;
    Now[Slot->second] = Value;
  }
  bool IsOwn =
      IsParameter || (isConstant(In.Facts, Holder) && !isFollowed(Holder));
  (IsOwn ? own(Holder) : cell(Cells.of(Holder)))->Inputs.push_back(Value);
}

/// Statics, `calloc`, `memset` and short lists all give zeros. Other memory is
/// taken not to be read before it is written.
void Equations::addInitialZeros() {
  std::set<Memory::Cell> Cleared;
  std::set<Id<Decl>> Named;
  for (Id<Expr> Each : Nodes) {
    const Expr &E = P.Exprs[Each];
    if (E.Referenced)
      Named.insert(E.Referenced);
    if (P.roleOf(E) == Role::Bytes) {
      Cleared.insert(Cells.of(Each));
      for (Id<Expr> Operand : E.Operands)
        if (!isNumber(P.Exprs[Operand].Ty))
          Cleared.insert(Cells.of(Operand));
    }
  }
  for (Id<Decl> Each : Named) {
    const Decl &D = P.Decls[Each];
    if (D.Kind == DeclKind::Parameter && isNumber(D.Ty) && !D.IsReference)
      own(Each);
    if (D.Kind == DeclKind::Field && !In.Known)
      Cleared.insert(Cells.of(Each));
    if (D.Kind == DeclKind::Global && !In.Known &&
        (isNumber(D.Ty) || !D.Ty.Indirections) &&
        !isInitialisedEarly(In.Facts, Each))
      (isConstant(In.Facts, Each) ? own(Each) : cell(Cells.of(Each)))
          ->Inputs.push_back(Zero);
  }
  for (Memory::Cell Each : Cleared)
    cell(Each)->Inputs.push_back(Zero);
}

void Equations::addOutside(const std::set<Id<Decl>> &Holders,
                           bool HasUnseenStores) {
  for (Id<Decl> Each : Holders) {
    const Decl &D = P.Decls[Each];
    Range Anywhere = In.Known->OfDecl.lookup(Each.Index), First = Anywhere;
    for (const auto *Assumed : {&In.Given->OnEntry, &In.Given->Throughout})
      if (auto Found = Assumed->find(Each); Found != Assumed->end())
        First = meet(First, Found->second);
    bool IsOwn = isFollowed(Each) || isConstant(In.Facts, Each);
    if (HasUnseenStores && !IsOwn)
      First = Anywhere;
    // The region may make and clear objects of its own.
    if (D.Kind == DeclKind::Field)
      First = join(First, Range::exactly(0));
    (IsOwn ? own(Each) : cell(Cells.of(Each)))
        ->Inputs.push_back(G.constant(First));
  }
}

/// A store through one name from outside the region may show through another.
void Equations::addAliases(const std::set<Id<Decl>> &Holders) {
  // What may overlap: one cell of the whole program, or any that it has lost.
  std::map<Memory::Cell, Node *> Hubs;
  std::set<Memory::Cell> Linked;
  for (Id<Decl> Each : Holders) {
    if (isFollowed(Each) || isConstant(In.Facts, Each))
      continue;
    Memory::Cell Wide = In.Everywhere.of(Each), Narrow = Cells.of(Each);
    Node *&Hub = Hubs[In.Everywhere.isLost(Wide) ? UINT32_MAX : Wide];
    if (!Hub)
      Hub = G.open();
    llvm::append_range(Hub->Inputs, StoredIn[Narrow]);
    if (Cells.isLost(Narrow) && !P.Decls[Each].Ty.Struct)
      Hub->Inputs.push_back(Anything);
    if (!P.Decls[Each].IsRestrict && Linked.insert(Narrow).second)
      cell(Narrow)->Inputs.push_back(Hub);
  }
}

} // namespace amp::ranges
