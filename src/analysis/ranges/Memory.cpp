#include "Memory.h"

using llvm::StringRef;

namespace amp::ranges {

class Unifier {
public:
  Unifier(Memory &M, const Survey &Facts, bool IsRegion)
      : M(M), Facts(Facts), P(Facts.P), IsRegion(IsRegion) {}

  void run(llvm::ArrayRef<Id<Expr>> Nodes) {
    for (Id<Expr> Node : Nodes)
      visit(Node);
    if (!IsRegion)
      for (Id<Decl> Each : P.Decls.ids())
        visit(Each);
    M.Cells.compress();
    for (auto [Slot, Ty] : Typed)
      noteType(M.Traits[M.Cells[Slot]], *Ty);
    for (unsigned Slot : Shared)
      M.Traits[M.Cells[Slot]].IsShared = true;
    for (unsigned Slot : Lost)
      M.Traits[M.Cells[Slot]].IsLost = true;
    for (unsigned Slot : IntegerLists)
      if (auto &Found = M.Traits[M.Cells[Slot]];
          Found.HasVoid || Found.Leaf.holdsReals())
        Found.IsLost = true;
    loseFields();
  }

private:
  void link(auto A, auto B) { M.Cells.join(M.slotOf(A), M.slotOf(B)); }
  void lose(auto Part) { Lost.push_back(M.slotOf(Part)); }
  void share(auto Part) { Shared.push_back(M.slotOf(Part)); }

  /// Whether more than a number comes of it.
  bool leadsToMemory(Id<Expr> Node) const {
    return !isNumber(P.Exprs[Node].Ty) || P.Exprs[Node].IsPlace;
  }
  void loseOperands(const Expr &E) {
    for (Id<Expr> Operand : E.Operands)
      if (leadsToMemory(Operand) && P.Exprs[Operand].Kind != ExprKind::Bind)
        lose(Operand);
  }
  void linkPointers(Id<Expr> Node) {
    for (Id<Expr> Operand : P.Exprs[Node].Operands)
      if (!isNumber(P.Exprs[Operand].Ty))
        link(Node, Operand);
  }

  void type(auto Part, const Type &Ty) {
    Typed.emplace_back(M.slotOf(Part), &Ty);
    if (Ty.Struct)
      link(Part, Ty.Struct);
  }
  static void noteType(Memory::CellTraits &Cell, const Type &Ty);
  void visit(Id<Decl> Holder);
  void visit(Id<Expr> Node);
  void visitAddress(Id<Expr> Place);
  void visitCast(Id<Expr> Node);
  void visitCall(Id<Expr> Node);
  bool visitBytes(Id<Expr> Node);
  void loseFields();

  Memory &M;
  const Survey &Facts;
  const Program &P;
  bool IsRegion;
  std::vector<std::pair<unsigned, const Type *>> Typed;
  std::vector<unsigned> Lost, Shared, IntegerLists;
  std::set<Id<Decl>> Visited;
};

namespace {

/// The model does not say what kind of integer a pointer points to.
bool holdAlike(const Type &A, const Type &B) {
  auto Depth = [](const Type &Ty) {
    return Ty.Indirections + (Ty.Kind == TypeKind::Array);
  };
  return (A.holdsReals() || A.Struct) && A.Real == B.Real &&
         A.Struct == B.Struct && Depth(A) == Depth(B);
}

/// What the compiler writes for a struct only copies or clears its fields.
bool isFieldwise(const Program &P, const Function &F) {
  return F.FollowsLayout && F.Class && !P.Records[F.Class].Fields.empty() &&
         F.Definitions.empty();
}

} // namespace

void Unifier::noteType(Memory::CellTraits &Cell, const Type &Ty) {
  Cell.IsLost |= Ty.IsVolatile || Ty.Kind == TypeKind::Container ||
                 (Ty.Kind == TypeKind::Other && !Ty.IsVoid);
  Cell.HasVoid |= Ty.IsVoid;
  if (!Ty.holdsReals() && !Ty.Struct && !Ty.Bits)
    return;
  const Type &Old = Cell.Leaf;
  if (Old.Kind != TypeKind::Other)
    Cell.IsLost |= Old.Real != Ty.Real || Old.Struct != Ty.Struct ||
                   Old.Bits != Ty.Bits || Old.IsSigned != Ty.IsSigned;
  Cell.Leaf = Ty;
}

void Unifier::visit(Id<Decl> Holder) {
  if (!Visited.insert(Holder).second)
    return;
  const Decl &D = P.Decls[Holder];
  type(Holder, D.Ty);
  if (D.IsReference)
    share(Holder);
  bool IsCopy = isNumber(D.Ty) && !D.IsReference &&
                (D.Kind == DeclKind::Local || D.Kind == DeclKind::Parameter);
  bool IsParameter = D.Kind == DeclKind::Parameter;
  bool InSignature = IsParameter || D.Kind == DeclKind::Result;
  if (InSignature && isFieldwise(P, P.Functions[D.Owner]))
    return;
  // A pin marks uses that the model lacks, and bit-fields.
  if (Facts.Exposed.contains(Holder) ||
      (D.Kind == DeclKind::Field && !D.Pin.empty()) ||
      (InSignature && !IsCopy && !isSeen(P.Functions[D.Owner])))
    lose(Holder);
  if (IsRegion || IsCopy)
    return;
  bool IsGivenAway = InSignature && Facts.Open.contains(D.Owner) &&
                     (D.IsReference || !isNumber(D.Ty));
  if (IsGivenAway || !D.IsDefined || D.IsExported ||
      (D.IsExternal && Facts.IsPartial) || (!InSignature && !D.Pin.empty()))
    lose(Holder);
}

/// Programs step from one field's address to the next.
void Unifier::visitAddress(Id<Expr> Place) {
  share(Place);
  const Expr &E = P.Exprs[Place];
  if (E.Kind == ExprKind::Variable &&
      P.Decls[E.Referenced].Kind == DeclKind::Field)
    lose(Place);
  if (isNumber(E.Ty))
    for (; P.Exprs[Place].Kind == ExprKind::Member;
         Place = P.Exprs[Place].Operands[0])
      lose(P.Exprs[Place].Operands[0]);
}

void Unifier::visitCast(Id<Expr> Node) {
  const Expr &E = P.Exprs[Node], &From = P.Exprs[E.Operands[0]];
  if (isNumber(E.Ty) && isNumber(From.Ty)) {
    if (E.IsPlace)
      lose(Node);
    return;
  }
  if (isNumber(E.Ty) || isNumber(From.Ty)) {
    lose(Node);
    return loseOperands(E);
  }
  link(Node, E.Operands[0]);
  if (!E.Ty.IsVoid && !From.Ty.IsVoid && !holdAlike(E.Ty, From.Ty))
    lose(Node);
}

/// Allocation, and copies and fills that keep numbers whole.
bool Unifier::visitBytes(Id<Expr> Node) {
  const Expr &E = P.Exprs[Node];
  StringRef Name = P.Functions[E.Callee].Name;
  auto TypeBehind = [&](Id<Expr> Pointer) {
    while (P.Exprs[Pointer].Kind == ExprKind::Cast)
      Pointer = P.Exprs[Pointer].Operands[0];
    return P.Exprs[Pointer].Ty;
  };
  if (Name.ends_with("memset") &&
      (E.Operands.size() != 3 || P.Exprs[E.Operands[1]].Constant != 0.0))
    return false;
  if ((Name.ends_with("memcpy") || Name.ends_with("memmove")) &&
      (E.Operands.size() != 3 ||
       !holdAlike(TypeBehind(E.Operands[0]), TypeBehind(E.Operands[1]))))
    return false;
  if (!isNumber(E.Ty))
    linkPointers(Node);
  return true;
}

void Unifier::visitCall(Id<Expr> Node) {
  const Expr &E = P.Exprs[Node];
  const Function &F = P.Functions[E.Callee];
  if (F.Does == Role::Release && !E.Ty.isVoidPointer())
    return;
  if ((F.Does == Role::Bytes && visitBytes(Node)) ||
      (isKnownCall(P, E) && !E.IsPlace))
    return;
  if (isFieldwise(P, F) && !isNumber(E.Ty))
    return;
  visit(F.Result);
  for (Id<Decl> Parameter : unboundBy(P, E))
    if (!isNumber(P.Decls[Parameter].Ty))
      lose(Parameter);
  if (!isNumber(E.Ty) || P.Decls[F.Result].IsReference || isSeen(F))
    link(Node, F.Result);
  else
    lose(Node);
  if (!isSeen(F))
    for (Id<Expr> Operand : E.Operands)
      if (leadsToMemory(Operand))
        lose(Operand);
  for (auto [Position, Operand] : llvm::enumerate(E.Operands))
    if (P.Exprs[Operand].Kind == ExprKind::Bind)
      continue;
    else if (Position == 0 && F.Class && P.Exprs[Operand].Ty.Struct)
      link(Operand, F.Class);
    else if (leadsToMemory(Operand))
      lose(Operand);
}

void Unifier::visit(Id<Expr> Node) {
  const Expr &E = P.Exprs[Node];
  type(Node, E.Ty);
  bool IsMemory = leadsToMemory(Node);
  switch (E.Kind) {
  case ExprKind::Literal:
    if (E.Ty.Kind == TypeKind::Array)
      lose(Node);
    return;
  case ExprKind::Member:
    if (Id<Record> Struct = P.Exprs[E.Operands[0]].Ty.Struct;
        !Struct || P.Records[Struct].Fields.empty())
      lose(Node);
    [[fallthrough]];
  case ExprKind::Variable:
    visit(E.Referenced);
    return link(Node, E.Referenced);
  case ExprKind::AddressOf:
    visitAddress(E.Operands[0]);
    return link(Node, E.Operands[0]);
  case ExprKind::Dereference:
    if (E.Operands.size() > 1) {
      lose(Node);
      loseOperands(E);
    }
    [[fallthrough]];
  case ExprKind::Index:
    share(Node);
    return link(Node, E.Operands[0]);
  case ExprKind::Unary:
    if (!isNumber(E.Ty) && E.Ty.Kind != TypeKind::Other)
      linkPointers(Node);
    return;
  case ExprKind::Binary:
    if (IsMemory && E.Op == Operator::Comma)
      link(Node, E.Operands[1]);
    else if (IsMemory)
      linkPointers(Node);
    return;
  case ExprKind::Assign:
    link(Node, E.Operands[0]);
    if (!isNumber(E.Ty))
      linkPointers(Node);
    if (P.Exprs[E.Operands[0]].Kind != ExprKind::Variable)
      share(Node);
    return;
  case ExprKind::Conditional:
    if (IsMemory) {
      link(Node, E.Operands[1]);
      link(Node, E.Operands[2]);
    }
    return;
  case ExprKind::Cast:
    return visitCast(Node);
  case ExprKind::Call:
    return visitCall(Node);
  case ExprKind::Bind: {
    Id<Expr> Parent = Facts.Links.Parent[Node];
    if (Parent && isKnownCall(P, P.Exprs[Parent]) && !P.Exprs[Parent].IsPlace)
      return;
    visit(E.Referenced);
    link(Node, E.Referenced);
    if (!isNumber(E.Ty))
      linkPointers(Node);
    else if (P.Decls[E.Referenced].IsReference && leadsToMemory(E.Operands[0]))
      link(Node, E.Operands[0]);
    return;
  }
  case ExprKind::List:
    if (E.Ty.Kind == TypeKind::Record)
      return;
    if (!E.Ty.holdsReals() && !E.Ty.Struct)
      IntegerLists.push_back(M.slotOf(Node));
    return linkPointers(Node);
  case ExprKind::New:
    if (!E.Ty.Struct || E.Ty.Indirections > 1)
      lose(Node);
    return linkPointers(Node);
  case ExprKind::SizeOf:
  case ExprKind::FunctionName:
    return;
  case ExprKind::Opaque:
  case ExprKind::ScanTarget:
  case ExprKind::Datatype:
    lose(Node);
    return loseOperands(E);
  }
}

/// With a struct go its fields, and with those the structs that they reach.
void Unifier::loseFields() {
  std::map<Memory::Cell, std::vector<Id<Record>>> Structs;
  std::vector<Memory::Cell> Pending;
  for (Id<Record> Each : P.Records.ids()) {
    Memory::Cell Cell = M.Cells[M.slotOf(Each)];
    Structs[Cell].push_back(Each);
    // The fields of a library's struct are not listed.
    if (M.isLost(Cell) || P.Records[Each].IsUnion ||
        P.Records[Each].Fields.empty() || Structs[Cell].size() > 1)
      Pending.push_back(Cell);
  }
  while (!Pending.empty()) {
    Memory::Cell Cell = Pending.back();
    Pending.pop_back();
    M.Traits[Cell].IsLost = true;
    for (Id<Record> Each : std::exchange(Structs[Cell], {})) {
      for (Id<Decl> Field : P.Records[Each].Fields)
        Pending.push_back(M.of(Field));
      for (Id<Record> Part : P.Records[Each].Parts)
        Pending.push_back(M.Cells[M.slotOf(Part)]);
    }
  }
}

Memory::Memory(const Survey &Facts, llvm::ArrayRef<Id<Expr>> Nodes,
               bool IsRegion)
    : FirstDecl(Facts.P.Records.size()),
      FirstExpr(FirstDecl + Facts.P.Decls.size()),
      Cells(FirstExpr + Facts.P.Exprs.size()) {
  Unifier(*this, Facts, IsRegion).run(Nodes);
}

} // namespace amp::ranges
