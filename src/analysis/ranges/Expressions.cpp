// Gives each expression its node.
#include "Equations.h"

#include <llvm/Support/SaveAndRestore.h>

namespace amp::ranges {
namespace {

bool neverReturns(const Function &F) {
  llvm::StringRef Name = F.Name;
  Name.consume_front("std::");
  return F.Definitions.empty() &&
         llvm::is_contained({"exit", "_Exit", "abort", "__builtin_trap"}, Name);
}

/// Whether each value of one type is also one of the other.
bool fitsIn(const Type &From, const Type &To) {
  if (From.isReal() || To.isReal())
    return From.isReal() && To.isReal() && From.Real <= To.Real;
  return From.Bits && Range::of(To).contains(Range::of(From));
}

} // namespace

bool isPure(const Program &P, Id<Expr> Root) {
  bool Pure = true;
  walk(P, Root, [&](Id<Expr> Each) {
    const Expr &E = P.Exprs[Each];
    if (E.Kind == ExprKind::Call)
      Pure &= isKnownCall(P, E) && !E.Operands.empty();
    Pure &= !E.Ty.IsVolatile && E.Kind != ExprKind::Opaque &&
            E.Kind != ExprKind::Assign && E.Kind != ExprKind::New &&
            E.Ty.Kind != TypeKind::Other;
    return Pure;
  });
  return Pure;
}

Node *Equations::derive(Node *New, Derivation From) {
  Derivations[New] = From;
  return New;
}

Node *Equations::convert(Node *Value, const Type &From, const Type &To) {
  if (fitsIn(From, To))
    return Value;
  Node *New = G.add(Value, [From, To](auto X) {
    return converted(meet(X[0], Range::of(From)), To);
  });
  return From.isReal() == To.isReal() ? derive(New, {Derivation::Copy, To})
                                      : New;
}

Node *Equations::record(Id<Expr> Root, Node *Value) {

  Range Limit = Range::of(P.Exprs[Root].Ty);
  if (In.Known) {
    Limit = meet(Limit, In.Known->OfExpr.lookup(Root.Index));
    if (auto Found = In.Given->Checked.find(Root);
        Found != In.Given->Checked.end())
      Limit = meet(Limit, Found->second);
  }
  if (In.Known || Value == Anything)
    Value = derive(G.limited(Value, Limit), {});
  OfExpr[Root].push_back(Value);
  return Value;
}

Node *Equations::value(Id<Expr> Root) {
  if (!Root)
    return Anything;
  Node *Value = compute(Root);
  return isNumber(P.Exprs[Root].Ty) ? record(Root, Value) : Anything;
}

Node *Equations::literal(Id<Expr> Root) {
  const Expr &E = P.Exprs[Root];
  if (E.IsLimit)
    return G.constant({0, Range::Infinity, false, false});
  if (!E.Constant || In.Facts.Configured.contains(Root))
    return Anything;
  double Value = *E.Constant;
  if (E.Ty.Real == Format::Float && std::abs(Value) < 1e38)
    Value = static_cast<float>(Value);
  // The model rounds a long integer to a double.
  if (!E.Ty.isReal() && std::abs(Value) >= 0x1p53)
    return G.constant(
        meet(Range::of(E.Ty), {std::nextafter(Value, -Range::Infinity),
                               std::nextafter(Value, Range::Infinity)}));
  return G.constant(converted(Range::exactly(Value), E.Ty));
}

Node *Equations::operation(Operator Op, Id<Expr> Left, Node *A, Id<Expr> Right,
                           Node *B, const Type &Ty) {
  bool IsShift = Op == Operator::ShiftLeft || Op == Operator::ShiftRight;
  A = convert(A, P.Exprs[Left].Ty, Ty);
  if (Op == Operator::Multiply && isSameValue(P, Left, Right))
    return G.add(A, [Ty](auto X) { return squared(X[0], Ty); });
  if (Right && !IsShift)
    B = convert(B, P.Exprs[Right].Ty, Ty);
  Node *New =
      G.add({A, B}, [Op, Ty](auto X) { return applied(Op, X[0], X[1], Ty); });
  if (Op == Operator::Add || Op == Operator::Subtract)
    derive(New,
           {Op == Operator::Add ? Derivation::Add : Derivation::Subtract, Ty});
  return New;
}

Node *Equations::assign(Id<Expr> Root) {
  const Expr &E = P.Exprs[Root];
  Id<Expr> Place = E.Operands[0], Right = valueStoredBy(E);
  const Type &To = P.Exprs[Place].Ty;
  const Type &From = Right ? P.Exprs[Right].Ty : To;
  Node *New = Right ? value(Right) : One;
  Node *Old = value(Place);
  if (!isNumber(To))
    return Anything;

  bool IsShift = E.Op == Operator::ShiftLeft || E.Op == Operator::ShiftRight;
  Type Common = E.Computed != Format::None
                    ? realType(E.Computed)
                    : commonType(To, IsShift ? To : From);
  bool Divides = E.Op == Operator::Divide || E.Op == Operator::Remainder;
  // An unsigned bit-field is promoted to a signed `int`.
  bool IsInDoubt =
      Divides && To.IsSigned && !Common.isReal() && !Common.IsSigned;
  if (!isNumber(From) || IsInDoubt) {
    New = Anything;
  } else if (E.Op == Operator::None) {
    New = convert(New, From, To);
  } else if (Saturating.contains(Root)) {
    New = G.add({Old, New}, [Op = E.Op](auto X) {
      return applied(Op, X[0], X[1], realType(Format::Double));
    });
    New->Limit = Range::of(To);
  } else {
    New = convert(operation(E.Op, Place, Old, Right, New, Common), Common, To);
  }
  store(Place, New);
  if (Id<Decl> Field = P.Exprs[Place].Referenced;
      Field && P.Decls[Field].Kind == DeclKind::Field &&
      !P.Decls[Field].Pin.empty())
    return Anything; // It may be a bit-field.
  return E.IsPostfix ? Old : New;
}

/// Gives what an initialiser of an array holds.
Node *Equations::elements(Id<Expr> Root, const Type &Of) {
  const Expr &E = P.Exprs[Root];
  if (E.Kind != ExprKind::List || E.Ty.Kind != TypeKind::Array) {
    Node *Value = value(Root);
    return isNumber(E.Ty) && Of.holdsReals()
               ? convert(Value, E.Ty, realType(Of.Real))
               : Value;
  }
  std::vector<Node *> Parts;
  for (Id<Expr> Operand : E.Operands)
    if (Node *Part = elements(Operand, Of); !Of.Indirections)
      Parts.push_back(Part);
  if (Parts.size() != E.Ty.Length && !Of.Indirections)
    Parts.push_back(Zero);
  Node *All = G.add(Parts);
  cell(Cells.of(Root))->Inputs.push_back(All);
  return All;
}

Node *Equations::bind(Id<Expr> Root) {
  const Expr &E = P.Exprs[Root], &Given = P.Exprs[E.Operands[0]];
  const Decl &D = P.Decls[E.Referenced];
  if (D.Ty.Kind == TypeKind::Array && !D.IsReference) {
    store(E.Referenced, elements(E.Operands[0], D.Ty));
    return Anything;
  }
  Node *Value = value(E.Operands[0]);
  if (!isNumber(D.Ty))
    return Anything;
  Value = isNumber(Given.Ty) ? convert(Value, Given.Ty, D.Ty) : Anything;
  store(E.Referenced, Value);
  return Value;
}

Node *Equations::call(Id<Expr> Root) {
  const Expr &E = P.Exprs[Root];
  const Function &F = P.Functions[E.Callee];
  std::vector<Node *> Arguments;
  for (Id<Expr> Operand : E.Operands) {
    Arguments.push_back(value(Operand));
    if (E.Computed != Format::None)
      Arguments.back() =
          convert(Arguments.back(), P.Exprs[Operand].Ty, realType(E.Computed));
  }
  for (Id<Decl> Parameter : unboundBy(P, E))
    store(Parameter, Anything);
  if (neverReturns(F))
    Now = unreachable();
  if (isKnownCall(P, E))
    return G.add(Arguments, [&Name = F.Name, Ty = E.Ty](auto X) {
      return resultOf(Name, X, Ty);
    });
  return isNumber(E.Ty) ? load(Root) : Anything;
}

Node *Equations::choose(const Expr &E) {
  llvm::SaveAndRestore Earlier(Learned, {});
  Outcomes Both = branch(E.Operands[0]);
  std::vector<Fact> Facts = std::exchange(Learned, {});
  // Only a comparison that is the whole condition tells of both outcomes.
  if (!P.Exprs[E.Operands[0]].isComparison() ||
      !llvm::all_of(E.Operands, [&](Id<Expr> Each) { return isPure(P, Each); }))
    Facts.clear();
  auto Arm = [&](Id<Expr> Chosen, State &Then, Node *Fact::*Which) {
    llvm::SaveAndRestore Outer(Holding);
    for (const Fact &Each : Facts)
      Holding.emplace_back(Each.Subject, Each.*Which);
    Now = std::move(Then);
    Node *Value = value(Chosen);
    Then = Now;
    return isNumber(E.Ty) ? convert(Value, P.Exprs[Chosen].Ty, E.Ty) : Anything;
  };
  Node *First = Arm(E.Operands[1], Both.True, &Fact::IfTrue);
  Node *Second = Arm(E.Operands[2], Both.False, &Fact::IfFalse);
  Now = merge(Both.True, Both.False);
  return derive(G.add({First, Second}), {Derivation::Merge});
}

Node *Equations::compute(Id<Expr> Root) {
  const Expr &E = P.Exprs[Root];
  bool IsTest = E.isComparison() || E.Op == Operator::And ||
                E.Op == Operator::Or || E.Op == Operator::Not;
  if (IsTest && (E.Kind == ExprKind::Binary || E.Kind == ExprKind::Unary)) {
    Outcomes Both = test(Root);
    Now = merge(Both.True, Both.False);
    return G.add({Zero, One});
  }
  switch (E.Kind) {
  case ExprKind::Assign:
    return assign(Root);
  case ExprKind::Bind:
    return bind(Root);
  case ExprKind::Call:
    return call(Root);
  case ExprKind::Conditional:
    return choose(E);
  case ExprKind::List:
    if (E.Ty.Kind == TypeKind::Array)
      return elements(Root, E.Ty);
    break;
  default:
    break;
  }

  // These may not evaluate their operands, so a call among them may return.
  bool IsLazy = E.Kind == ExprKind::Opaque || E.Kind == ExprKind::SizeOf;
  State Before = IsLazy ? Now : State();
  llvm::SmallVector<Node *, 2> Operands;
  for (Id<Expr> Operand : E.Operands) {
    Operands.push_back(value(Operand));
    if (IsLazy)
      Now = Before;
  }
  if (!isNumber(E.Ty))
    return Anything;
  if (E.Kind == ExprKind::Literal)
    return literal(Root);
  if (E.Kind == ExprKind::Variable || E.Kind == ExprKind::Member ||
      E.Kind == ExprKind::Index || E.Kind == ExprKind::Dereference)
    return load(Root);
  if (E.Op == Operator::Comma)
    return Operands[1];
  if (E.Operands.empty() || llvm::any_of(E.Operands, [&](Id<Expr> Operand) {
        return !isNumber(P.Exprs[Operand].Ty);
      }))
    return Anything;

  const Type &From = P.Exprs[E.Operands[0]].Ty;
  // An unsigned result without an operator may be that of `alignof`.
  if (E.Kind == ExprKind::Cast ||
      (E.Kind == ExprKind::Unary && E.Op == Operator::None &&
       (E.Ty.isReal() || E.Ty.IsSigned)))
    return convert(Operands[0], From, E.Ty);
  if (E.Kind == ExprKind::Unary && E.Op != Operator::None)
    return operation(E.Op, E.Operands[0], Operands[0], {}, Zero, E.Ty);
  if (E.Kind != ExprKind::Binary)
    return Anything;
  Type Common = E.Computed != Format::None ? realType(E.Computed) : E.Ty;
  return convert(operation(E.Op, E.Operands[0], Operands[0], E.Operands[1],
                           Operands[1], Common),
                 Common, E.Ty);
}

} // namespace amp::ranges
