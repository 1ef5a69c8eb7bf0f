#include "Constraints.h"
#include "amp/model/MixedMath.h"

#include <fmt/format.h>

namespace amp {

bool isShared(const Expr &E) {
  return (E.Ty.holdsReals() || E.Ty.isVoidPointer()) &&
         (!E.Ty.isReal() || E.IsPlace);
}

void Constraints::pinBehind(Id<Expr> Access, const Pin &Why) {
  const Expr &E = P.Exprs[Access];
  if (isShared(E))
    pin(Access, Why);
  pin(E.Ty.Struct, Why);
  if (E.Ty.Signature)
    pinInterface(E.Ty.Signature, Why, true);
}

void Constraints::pinInterface(Id<Function> Called, const Pin &Why,
                               bool WithRecords) {
  const Function &F = P.Functions[Called];
  for (Id<Decl> Part :
       llvm::concat<const Id<Decl>>(F.Parameters, llvm::ArrayRef(F.Result))) {
    const Type &Ty = P.Decls[Part].Ty;
    pin(Part, Why);
    if (WithRecords)
      pin(Ty.Struct, Why);
    if (Ty.Signature)
      pinInterface(Ty.Signature, Why, WithRecords);
  }
  if (WithRecords)
    pin(F.Class, Why);
}

namespace {

bool isOutside(const Function &F) {
  return F.Definitions.empty() && F.Overriders.empty() && !F.IsSignature;
}

void linkInterfaces(Constraints &Graph, Id<Function> First,
                    Id<Function> Second) {
  const Function &A = Graph.P.Functions[First], &B = Graph.P.Functions[Second];
  Graph.link(A.Result, B.Result);
  for (auto [One, Other] : llvm::zip(A.Parameters, B.Parameters))
    Graph.link(One, Other);
}

void linkShared(Constraints &Graph, Id<Expr> Node,
                llvm::ArrayRef<Id<Expr>> Operands) {
  for (Id<Expr> Operand : Operands)
    if (isShared(Graph.P.Exprs[Operand]))
      Graph.link(Node, Operand);
}

/// An algorithm hands its elements to a function that it is given. Those that
/// take them by value convert; the others must have the elements' type.
void linkCallbacks(Constraints &Graph, Id<Expr> Elements, const Expr &Call) {
  const Program &P = Graph.P;
  for (Id<Expr> Operand : Call.Operands) {
    const Expr &Given = P.Exprs[Operand];
    std::set<Id<Function>> Called;
    if (Given.Ty.Signature)
      Called = {Given.Ty.Signature};
    else if (Given.Ty.Kind == TypeKind::Record)
      Called = P.Records[Given.Ty.Struct].CallOperators;
    for (Id<Function> Each : Called)
      for (Id<Decl> Parameter : P.Functions[Each].Parameters)
        if (const Decl &D = P.Decls[Parameter];
            D.Ty.holdsReals() &&
            (D.IsReference || D.IsDeduced || !D.Ty.isReal()))
          Graph.link(Elements, Parameter);
  }
}

void constrainOutsideCall(Constraints &Graph, Id<Expr> Node) {
  const Program &P = Graph.P;
  const Expr &Call = P.Exprs[Node];
  const Function &F = P.Functions[Call.Callee];
  Pin Why{fmt::format("it meets `{}`, which is outside the project", F.Name),
          Call.At};
  for (Id<Expr> Passed : Call.Operands) {
    if (P.Exprs[Passed].Kind == ExprKind::Bind)
      Passed = P.Exprs[Passed].Operands[0];
    if (!F.FollowsLayout || !P.Exprs[Passed].Ty.Struct)
      Graph.pinBehind(Passed, Why);
  }
  Graph.pin(Node, Why);
  Graph.pinInterface(Call.Callee, Why, !F.FollowsLayout);
}

void constrainCall(Constraints &Graph, Id<Expr> Node, bool IsByteHelper) {
  const Program &P = Graph.P;
  const Expr &Call = P.Exprs[Node];
  const Function &F = P.Functions[Call.Callee];
  if (F.Does == Role::Container) {
    linkShared(Graph, Node, Call.Operands);
    linkCallbacks(Graph, Node, Call);
  } else if (F.Does == Role::Reduce) {
    for (Id<Expr> Range : Call.Operands)
      if (isShared(P.Exprs[Range]))
        linkCallbacks(Graph, Range, Call);
  } else if (F.Does == Role::Scan) {
    for (Id<Expr> Target : Call.Operands)
      if (P.Exprs[Target].Kind != ExprKind::ScanTarget)
        if (!P.Exprs[Target].Ty.Struct)
          Graph.pinBehind(Target, {"it is scanned by a format that is not a "
                                   "plain string of the project",
                                   Call.At});
  } else if (isMixedMath(P, Call)) {
    for (Id<Expr> Passed : Call.Operands)
      linkShared(Graph, Node, P.Exprs[Passed].Operands);
  } else if (F.Does == Role::Unknown && isOutside(F)) {
    constrainOutsideCall(Graph, Node);
  } else if (F.Does == Role::Unknown) {
    if (!IsByteHelper || Call.Ty.holdsReals())
      Graph.link(Node, F.Result);
    bool AfterNamed = false;
    for (Id<Expr> Passed : Call.Operands) {
      const Expr &Argument = P.Exprs[Passed];
      if (Argument.Kind == ExprKind::Bind) {
        AfterNamed = true;
        if (!IsByteHelper || !Argument.Ty.isVoidPointer())
          linkShared(Graph, Passed, Argument.Operands);
      } else if (AfterNamed) {
        Graph.pinBehind(Passed, {"it is passed through `...`", Call.At});
      }
    }
  }
}

void constrainExpr(Constraints &Graph, const Uses &Links, Id<Expr> Node,
                   const ByteHelpers &Helpers) {
  const Program &P = Graph.P;
  const Expr &E = P.Exprs[Node];
  const Expr *Parent =
      Links.Parent[Node] ? &P.Exprs[Links.Parent[Node]] : nullptr;
  Graph.link(Node, E.Referenced);
  // The pass decides a scalar cast by what is around it.
  bool IsScalarCast = E.Kind == ExprKind::Cast && E.Ty.isReal();
  if (!IsScalarCast && E.Kind != ExprKind::SizeOf)
    Graph.link(Node, E.Spelled);

  switch (E.Kind) {
  case ExprKind::Opaque: {
    Pin Why{"it is used in a way that we cannot follow", E.At};
    Graph.pin(Node, Why);
    for (Id<Expr> Operand : E.Operands)
      Graph.pinBehind(Operand, Why);
    break;
  }
  case ExprKind::FunctionName:
    // A comparator or a thread's entry meets only its own call's pointer.
    if (Parent &&
        llvm::is_contained({Role::Sort, Role::Thread}, P.roleOf(*Parent)))
      break;
    // `free` takes memory of any type.
    if (P.Functions[E.Callee].Does == Role::Release)
      break;
    if (E.Ty.Signature)
      linkInterfaces(Graph, E.Callee, E.Ty.Signature);
    if (isOutside(P.Functions[E.Callee]))
      Graph.pinInterface(
          E.Callee,
          {fmt::format("it may go to `{}`, which this build does not compile",
                       P.Functions[E.Callee].Name),
           E.At},
          !P.Functions[E.Callee].FollowsLayout);
    break;
  case ExprKind::Call:
    constrainCall(Graph, Node, Helpers.contains(E.Callee));
    break;
  case ExprKind::Bind:
    if (!Parent || Parent->Kind != ExprKind::Call)
      linkShared(Graph, Node, E.Operands);
    break;
  case ExprKind::Conditional:
  case ExprKind::Binary:
    linkShared(Graph, Node,
               llvm::ArrayRef(E.Operands)
                   .drop_front(E.Kind == ExprKind::Conditional ||
                               E.Op == Operator::Comma));
    break;
  case ExprKind::List:
    if (E.Ty.Kind != TypeKind::Record)
      linkShared(Graph, Node, E.Operands);
    break;
  case ExprKind::Index:
  case ExprKind::Dereference:
  case ExprKind::AddressOf:
  case ExprKind::Unary:
  case ExprKind::Assign:
  case ExprKind::New:
  case ExprKind::ScanTarget:
    linkShared(Graph, Node, E.Operands);
    break;
  default:
    break;
  }
}

/// The uses of a macro that calls `modf` cannot each have their own form of it.
void linkSharedNames(Constraints &Graph) {
  std::map<Span, Id<Expr>> Named;
  for (Id<Expr> Node : Graph.P.Exprs.ids())
    if (const Expr &E = Graph.P.Exprs[Node];
        !E.IsOverloaded && isMixedMath(Graph.P, E))
      Graph.link(Node, Named.try_emplace(E.Token, Node).first->second);
}

void constrainDeclarations(Constraints &Graph, const Uses &Links) {
  const Program &P = Graph.P;
  for (Id<Decl> Declared : P.Decls.ids()) {
    const Decl &D = P.Decls[Declared];
    for (Id<Spelling> Spelled : D.Spellings)
      Graph.link(Declared, Spelled);
    for (Id<Decl> Tied : D.Ties)
      Graph.link(Declared, Tied);
    if (!D.Pin.empty())
      Graph.pin(Declared, {D.Pin, D.Where});
    bool IsElsewhere = !D.IsDefined && !Links.Mentions[Declared].empty();
    if (D.IsExported || IsElsewhere) {
      Pin Why{D.IsExported ? "a shared library exports it"
                           : "it is defined outside this build",
              D.Where};
      Graph.pin(Declared, Why);
      Graph.pin(D.Ty.Struct, Why);
    }
  }
  for (Id<Function> Declared : P.Functions.ids()) {
    const Function &F = P.Functions[Declared];
    for (Id<Function> Overrider : F.Overriders)
      linkInterfaces(Graph, Declared, Overrider);
    if (F.IsExported)
      Graph.pinInterface(Declared,
                         {fmt::format("a shared library exports `{}`", F.Name),
                          P.Decls[F.Result].Where},
                         true);
  }
  for (Id<Record> Declared : P.Records.ids()) {
    const Record &R = P.Records[Declared];
    // `(&x)[i]` steps from one field to the next.
    for (Id<Decl> Field : R.Fields)
      if (P.Decls[Field].Ty.isReal() &&
          llvm::any_of(Links.Mentions[Field], [&](Id<Expr> Mention) {
            Id<Expr> Parent = Links.Parent[Mention];
            return Parent && P.Exprs[Parent].Kind == ExprKind::AddressOf;
          }))
        for (Id<Decl> Other : R.Fields)
          if (P.Decls[Other].Ty.isReal() &&
              P.Decls[Other].Ty.Real == P.Decls[Field].Ty.Real)
            Graph.link(Field, Other);
    if (R.IsUnion && !R.Fields.empty())
      Graph.pin(Declared, {"it lies in a union, where its bits may be read as "
                           "another type",
                           P.Decls[*R.Fields.begin()].Where});
  }
  for (Id<Spelling> Spelled : P.Spellings.ids())
    if (const Spelling &S = P.Spellings[Spelled]; !S.Pin.empty()) {
      Graph.pin(Spelled, {S.Pin, S.Where});
      Graph.Bound.insert(Spelled);
    }
}

/// Pins each class that `void *` has filled with different types, and then the
/// fields of each pinned record. Gives the pin of each class.
std::vector<std::optional<Pin>> settlePins(const Constraints &Graph) {
  const Program &P = Graph.P;
  std::vector<std::optional<Pin>> Pins(Graph.Classes.getNumClasses());
  auto PinClass = [&](uint32_t Node, const Pin &Why) {
    std::optional<Pin> &Known = Pins[Graph.Classes[Node]];
    if (Known && (Known->Where || !Why.Where))
      return false;
    Known = Why;
    return true;
  };
  for (const auto &[Node, Why] : Graph.Pins)
    PinClass(Node, Why);

  std::vector<const Type *> Seen(Pins.size());
  for (Id<Expr> Node : P.Exprs.ids()) {
    const Expr &E = P.Exprs[Node];
    if (E.Kind != ExprKind::Cast || E.Ty.isReal())
      continue;
    const Type &Typed = E.Ty.IsVoid ? P.Exprs[E.Operands[0]].Ty : E.Ty;
    if (!Typed.holdsReals() && !Typed.Struct)
      continue;
    const Type *&First = Seen[Graph.Classes[Graph.nodeOf(Node)]];
    if (First && (First->Real != Typed.Real || First->Struct != Typed.Struct))
      PinClass(Graph.nodeOf(Node),
               {"its memory is also used as another type", E.At});
    First = &Typed;
  }

  for (bool Spread = true; std::exchange(Spread, false);)
    for (Id<Record> Declared : P.Records.ids())
      if (std::optional<Pin> Why =
              Pins[Graph.Classes[Graph.nodeOf(Declared)]]) {
        for (Id<Decl> Field : P.Records[Declared].Fields)
          Spread |= PinClass(Graph.nodeOf(Field), *Why);
        for (Id<Record> Part : P.Records[Declared].Parts)
          Spread |= PinClass(Graph.nodeOf(Part), *Why);
      }
  return Pins;
}

void noteAccesses(Groups &Found, const Program &P, Id<Expr> Node) {
  const Expr &E = P.Exprs[Node];
  Id<Group> Own = Found.OfExpr[Node];
  auto IsNumber = [&](Id<Expr> Operand) {
    const Expr &Value = P.Exprs[Operand];
    return !Value.IsPlace &&
           (Value.Ty.isReal() || Value.Ty.Kind == TypeKind::Integer);
  };
  // `stream >> x`
  if (P.roleOf(E) == Role::AnyFormat)
    for (Id<Expr> Operand : E.Operands)
      if (P.Exprs[Operand].IsPlace && Found.OfExpr[Operand])
        Found.All[Found.OfExpr[Operand]].Stores.push_back({Node});
  if (!Own)
    return;
  Group &G = Found.All[Own];
  G.IsScalar &= E.Ty.isReal();
  // No other container meets a number outside a call.
  bool IsComplex = E.Ty.Kind == TypeKind::Container;
  if (E.Kind == ExprKind::ScanTarget) {
    G.Stores.push_back({Node});
  } else if (E.Kind == ExprKind::Bind || E.Kind == ExprKind::Assign) {
    Id<Expr> Value = valueStoredBy(E);
    if (Value ? IsNumber(Value) && (E.Ty.isReal() || IsComplex) : E.Ty.isReal())
      G.Stores.push_back({Node, Value});
  } else if (isMixedMath(P, E)) {
    for (Id<Expr> Passed : E.Operands)
      if (P.Exprs[Passed].Ty.isReal())
        G.Stores.push_back({Node, P.Exprs[Passed].Operands[0]});
  } else if (E.Kind == ExprKind::List || P.roleOf(E) == Role::Container ||
             (IsComplex && E.Kind == ExprKind::Binary)) {
    for (Id<Expr> Operand : E.Operands)
      if (IsNumber(Operand) &&
          (E.Kind == ExprKind::List || P.Exprs[Operand].Ty.isReal()))
        G.Stores.push_back({Node, Operand});
  }
  if (E.Ty.isReal() && (E.IsRead || (E.Kind == ExprKind::Call && !E.IsPlace)))
    G.Reads.push_back(Node);
}

} // namespace

Groups::Groups(const Program &P, const Uses &Links)
    : OfDecl(P.Decls), OfExpr(P.Exprs), OfSpelling(P.Spellings) {
  Constraints Graph(P);
  ByteHelpers Helpers = findByteHelpers(P, Links);
  for (Id<Expr> Node : P.Exprs.ids())
    constrainExpr(Graph, Links, Node, Helpers);
  LooseSizes = constrainBytes(Graph, Links, Helpers);
  linkSharedNames(Graph);
  constrainMessages(Graph);
  constrainDeclarations(Graph, Links);
  constrainInactiveCode(Graph);
  Graph.Classes.compress();
  std::vector<std::optional<Pin>> Pins = settlePins(Graph);

  std::vector<Id<Group>> OfClass(Pins.size());
  auto Enter = [&](uint32_t Node, Format Real) {
    unsigned Class = Graph.Classes[Node];
    if (!OfClass[Class])
      OfClass[Class] = All.add({.Real = Real, .Pinned = Pins[Class]});
    Group &G = All[OfClass[Class]];
    if (G.Real != Real && !G.Pinned)
      G.Pinned = Pin{"its memory is also used as another type",
                     G.Members.empty() ? Span() : P.Decls[G.Members[0]].Where};
    return OfClass[Class];
  };
  for (Id<Decl> Declared : P.Decls.ids())
    if (const Decl &D = P.Decls[Declared]; D.Ty.holdsReals()) {
      Group &G =
          All[OfDecl[Declared] = Enter(Graph.nodeOf(Declared), D.Ty.Real)];
      G.Members.push_back(Declared);
      G.IsScalar &= D.Ty.isReal();
    }
  for (Id<Spelling> Spelled : Graph.Bound)
    OfSpelling[Spelled] =
        Enter(Graph.nodeOf(Spelled), P.Spellings[Spelled].Real);
  for (Id<Expr> Node : P.Exprs.ids())
    OfExpr[Node] = OfClass[Graph.Classes[Graph.nodeOf(Node)]];
  for (Id<Expr> Node : P.Exprs.ids())
    noteAccesses(*this, P, Node);

  // A group is known by what owns its memory, not by what borrows it.
  std::set<Id<Function>> Copied;
  for (Id<Function> Each : P.Functions.ids())
    if (P.Functions[Each].CopyOf)
      Copied.insert({Each, P.Functions[Each].CopyOf});
  auto Rank = [&](Id<Decl> Member) {
    const Decl &D = P.Decls[Member];
    return std::tuple(!D.Where, Copied.contains(D.Owner),
                      D.Kind == DeclKind::TemplateParameter,
                      D.Kind == DeclKind::Result, D.Kind == DeclKind::Parameter,
                      D.Kind == DeclKind::Local, Member);
  };
  for (Id<Group> Each : All.ids())
    llvm::sort(All[Each].Members,
               [&](Id<Decl> A, Id<Decl> B) { return Rank(A) < Rank(B); });
}

} // namespace amp
