#include "Code.h"
#include "amp/analysis/Terms.h"

#include <llvm/Support/Regex.h>

namespace amp::fixed {
namespace {

bool isAccess(const Expr &E) {
  return E.Ty.isReal() && (E.IsRead || E.IsWritten) &&
         E.Kind != ExprKind::Conditional && E.Kind != ExprKind::Assign;
}

bool touchesUnseen(const Program &P, const Expr &E) {
  if (E.Kind == ExprKind::Call)
    return P.roleOf(E) == Role::Container
               ? lastNameOf(P.Functions[E.Callee].Name) != "operator[]" &&
                     lastNameOf(P.Functions[E.Callee].Name) != "size"
               : P.roleOf(E) != Role::Math ||
                     !P.Functions[E.Callee].Definitions.empty();
  return E.Kind == ExprKind::Opaque ||
         (E.Ty.Kind == TypeKind::Record && (E.IsRead || E.IsWritten));
}

/// The greatest value, or the least, over the trips of a loop and of those
/// around it, as far as it is linear in their counters.
Sum extremeOf(const Code &In, Terms &Symbols, Sum Value, Id<Stmt> Within,
              bool IsGreatest) {
  for (; Within && !Value.number(); Within = In.Effect.parentOf(Within)) {
    const LoopShape *Loop = isLoop(In.P, Within) ? In.shapeOf(Within) : nullptr;
    if (!Loop)
      continue;
    Id<Term> Counter = Symbols.intern(
        {.Kind = TermKind::Variable, .Referenced = Loop->Counter});
    std::optional<int64_t> Slope = Value.coefficientOf(Counter).number();
    if (Slope.value_or(0) == 0)
      continue;
    Sum Last =
        Symbols.valueOf(Loop->Limit) - (Loop->isInclusive() ? 0 : Loop->Step);
    bool TakesLast = (*Slope * Loop->Step > 0) == IsGreatest;
    Value =
        Value +
        ((TakesLast ? Last : Symbols.valueOf(Loop->Start)) - Counter) * *Slope;
  }
  return Value;
}

/// Whether the counters keep some subscript of `Moving` to one side of that of
/// `Still`, as `k < j` keeps `a[i][k]` from `a[i][j]`.
bool staysApart(const Code &In, Id<Expr> Still, Id<Expr> Moving,
                const LoopShape &Loop) {
  const Program &P = In.P;
  Terms Symbols(P);
  auto IsSteady = [&](Id<Expr> Node) {
    bool Is = true;
    walk(P, Node, [&](Id<Expr> Part) {
      const Expr &E = P.Exprs[Part];
      Is &= (!E.IsRead && E.Kind != ExprKind::Assign) ||
            E.Referenced == Loop.Counter || In.isInvariant(Part, Loop);
      return Is;
    });
    return Is;
  };
  bool IsApart = false;
  while (P.Exprs[Still].Kind == ExprKind::Index &&
         P.Exprs[Moving].Kind == ExprKind::Index) {
    const Expr &A = P.Exprs[Still], &B = P.Exprs[Moving];
    Sum Gap = Symbols.valueOf(B.Operands[1]) - Symbols.valueOf(A.Operands[1]);
    auto Extreme = [&](bool IsGreatest) {
      return extremeOf(In, Symbols, Gap, Loop.Whole, IsGreatest)
          .number()
          .value_or(0);
    };
    IsApart |=
        IsSteady(B.Operands[1]) && (Extreme(true) < 0 || Extreme(false) > 0);
    Still = A.Operands[0];
    Moving = B.Operands[0];
    if (P.Exprs[Still].Ty.Kind != TypeKind::Array)
      break;
  }
  return IsApart && !Symbols.MayWrap &&
         Symbols.valueOf(Still) == Symbols.valueOf(Moving);
}

} // namespace

std::string fixedFunctionOf(const Program &P, const Expr &Call) {
  if (P.roleOf(Call) != Role::Math || !Call.Ty.isReal() ||
      !P.Functions[Call.Callee].Definitions.empty())
    return "";
  std::string Name = lastNameOf(P.Functions[Call.Callee].Name);
  Name = mathNameIn(
      llvm::StringRef(Name).substr(Name.starts_with("__builtin_") ? 10 : 0),
      Format::Double);
  if (llvm::is_contained({"abs", "min", "max"}, llvm::StringRef(Name)))
    Name = 'f' + Name;
  bool IsKnown =
      Call.Operands.size() == 2
          ? Name == "fmin" || Name == "fmax"
          : Call.Operands.size() == 1 &&
                llvm::is_contained({"sqrt", "sin", "cos", "exp", "log", "fabs"},
                                   llvm::StringRef(Name));
  return IsKnown ? Name : "";
}

bool passesOn(const Expr &E) {
  return E.Ty.isReal() && !E.IsPlace && !E.IsLimit &&
         (E.Kind == ExprKind::Unary || E.Kind == ExprKind::Cast ||
          E.Kind == ExprKind::Conditional);
}

Code::Code(const Program &P)
    : P(P), Links(P), Tied(P, Links), Effect(P, Links), Shared(P) {
  for (Id<Stmt> Each : P.Stmts.ids())
    for (Id<Expr> Top : {P.Stmts[Each].Value, P.Stmts[Each].Step})
      if (Top)
        Statements[Top] = Each;
  findPins();
}

Id<Expr> Code::topOf(Id<Expr> Node) const {
  while (Links.Parent[Node])
    Node = Links.Parent[Node];
  return Node;
}

Id<Stmt> Code::loopAround(Id<Expr> Top) const {
  auto Known = Statements.find(Top);
  Id<Stmt> Around = Known == Statements.end() ? Id<Stmt>() : Known->second;
  while (Around && P.Stmts[Around].Kind != StmtKind::Loop)
    Around = Effect.parentOf(Around);
  return Around ? Effect.parentOf(Around) : Around;
}

const LoopShape *Code::shapeOf(Id<Stmt> Loop) const {
  auto [Known, IsNew] = Shapes.try_emplace(Loop);
  if (!IsNew || !Loop)
    return Known->second ? &*Known->second : nullptr;
  std::optional<CountedLoop> Counted =
      llvm::expectedToOptional(countedLoopOf(P, Effect, Loop));
  Span Extent = extentOf(P, Loop);
  Id<Stmt> Outer = Effect.parentOf(Loop);
  if (!Counted || !Outer || std::abs(Counted->Step) != 1 ||
      Counted->Test == Operator::NotEqual ||
      !Shared.whyNotEditable(Loop, Effect.ownerOf(Loop)).empty() ||
      P.isInMacroBody(Extent) || !P.textOf(Extent).starts_with("for") ||
      Shared.instancesOf(Loop).size() > 1 ||
      usesOurNames(Effect.ownerOf(Loop)) ||
      // An attribute or a pragma must stay right before its loop.
      (P.Stmts[Outer].Kind == StmtKind::Block &&
       P.Stmts[Outer].Whole.End == P.Stmts[Loop].Whole.End) ||
      !Extent.contains(P.Exprs[Counted->Start].Whole) ||
      !Extent.contains(P.Exprs[Counted->Limit].Whole) ||
      !Effect.isInvariant(Counted->Start, Counted->Does))
    return nullptr;

  LoopShape &Shape = Known->second.emplace(LoopShape{*Counted, Extent});
  Shape.IsPlain = Shape.Does.Unknown.empty() && !Effect.of(Shape.Body).Jumps;
  forEachStmt(P, Shape.Body, [&](Id<Stmt> Each) {
    const Stmt &S = P.Stmts[Each];
    Shape.IsPlain &= llvm::is_contained(
        {StmtKind::Block, StmtKind::Expression, StmtKind::If}, S.Kind);
    Id<Stmt> Around = Effect.parentOf(Each);
    while (P.Stmts[Around].Kind == StmtKind::Block)
      Around = Effect.parentOf(Around);
    if (S.Value && P.Stmts[Around].Kind == StmtKind::Loop)
      Shape.Steps.insert(S.Value);
    walk(P, S.Value, [&](Id<Expr> Node) {
      const Expr &E = P.Exprs[Node];
      Shape.IsPlain &= !touchesUnseen(P, E);
      if (isAccess(E))
        Shape.Accesses.push_back(Node);
      if (E.IsWritten || E.Kind == ExprKind::Bind)
        Shape.Written.insert(Tied.OfExpr[Node]);
      return true;
    });
  });
  return &Shape;
}

bool Code::usesOurNames(Id<Function> Each) const {
  static const llvm::Regex Ours("^amp_(a|b|row|column|tile|count|(next|first)_."
                                "*|(sum|invariant|place|read)[0-9]*)$");
  return Each && llvm::any_of(Links.Nodes[Each], [&](Id<Expr> Node) {
           Id<Decl> Named = P.Exprs[Node].Referenced;
           return Named && P.Decls[Named].Name.starts_with("amp_") &&
                  Ours.match(P.Decls[Named].Name);
         });
}

bool Code::isInvariant(Id<Expr> Node, const LoopShape &Loop) const {
  bool Is = true;
  walk(P, Node, [&](Id<Expr> Part) {
    const Expr &E = P.Exprs[Part];
    Id<Group> Of = Tied.OfExpr[Part];
    // Groups tell memory apart where types cannot, unless they are pinned.
    if (isAccess(E) && Of && !Tied.All[Of].Pinned && !E.Ty.IsVolatile)
      Is &= !Loop.Written.contains(Of);
    else if (E.IsRead || E.Kind == ExprKind::Assign)
      Is &= Effect.isInvariant(Part, Loop.Does);
    Is &= E.Kind != ExprKind::Variable ||
          !Loop.Does.Written.Named.contains(E.Referenced);
    return Is;
  });
  return Is;
}

bool Code::isPrivate(Id<Expr> Written, Id<Expr> Read,
                     const LoopShape &Loop) const {
  const Expr &Place = P.Exprs[Written];
  Terms Symbols(P);
  if (Tied.OfExpr[Read] != Tied.OfExpr[Written] ||
      Symbols.valueOf(Written) != Symbols.valueOf(Read) ||
      !llvm::all_of(Place.Operands,
                    [&](Id<Expr> Part) { return isInvariant(Part, Loop); }))
    return false;
  if (Place.Kind == ExprKind::Variable &&
      Loop.Extent.contains(P.Decls[Place.Referenced].Where))
    return false;
  return llvm::all_of(Loop.Accesses, [&](Id<Expr> Other) {
    return Other == Written || Other == Read ||
           Tied.OfExpr[Other] != Tied.OfExpr[Written] ||
           staysApart(*this, Written, Other, Loop);
  });
}

} // namespace amp::fixed
