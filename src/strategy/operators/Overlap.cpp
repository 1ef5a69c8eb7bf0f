#include "Overlap.h"
#include "amp/analysis/Terms.h"

namespace amp::operators {
namespace {

/// How many statements back a definition such as `j = i + half` is looked for.
constexpr size_t Lookback = 16;

bool isPart(const Program &P, const Expr &E) {
  return (E.Kind == ExprKind::Index || E.Kind == ExprKind::Member) &&
         llvm::is_contained({TypeKind::Array, TypeKind::Record},
                            P.Exprs[E.Operands[0]].Ty.Kind);
}

/// The local array or struct that a place is part of, if no pointer reaches it.
Id<Decl> privateHolderOf(const Sites &Code, Id<Expr> Place) {
  const Program &P = Code.P;
  while (isPart(P, P.Exprs[Place]))
    Place = P.Exprs[Place].Operands[0];
  Id<Decl> Holder = P.Exprs[Place].Referenced;
  if (P.Exprs[Place].Kind != ExprKind::Variable ||
      P.Decls[Holder].Kind != DeclKind::Local || P.Decls[Holder].IsReference)
    return {};
  for (Id<Expr> Use : Code.Links.Mentions[Holder]) {
    while (Code.Links.Parent[Use] &&
           isPart(P, P.Exprs[Code.Links.Parent[Use]]) &&
           P.Exprs[Code.Links.Parent[Use]].Operands[0] == Use)
      Use = Code.Links.Parent[Use];
    const Expr &E = P.Exprs[Use];
    // In C++, an assignment gives the place itself.
    if (E.IsWritten ? P.Exprs[Code.Links.Parent[Use]].IsPlace &&
                          !Code.isDiscarded(Code.Links.Parent[Use])
                    : !E.IsRead)
      return {};
  }
  return Holder;
}

class Addresses {
public:
  Addresses(const Sites &Code, llvm::ArrayRef<Id<Expr>> Earlier)
      : Code(Code), P(Code.P), Symbols(P) {
    Earlier = Earlier.take_back(Lookback);
    std::vector<Effects> All;
    for (Id<Expr> Tree : Earlier)
      All.push_back(Code.Effect.of(Tree));
    for (auto [Position, Tree] : llvm::enumerate(Earlier))
      define(Tree, llvm::ArrayRef(All).drop_front(Position));
  }

  bool differ(Id<Expr> A, Id<Expr> B) {
    Trees.insert(Trees.end(), {A, B});
    return differ(Symbols.valueOf(A, Known).term(),
                  Symbols.valueOf(B, Known).term());
  }

private:
  /// Takes in a store to an index or a pointer, if it still holds.
  void define(Id<Expr> Tree, llvm::ArrayRef<Effects> FromThere) {
    const Expr &E = P.Exprs[Tree];
    if ((E.Kind != ExprKind::Bind && E.Kind != ExprKind::Assign) ||
        E.Op != Operator::None ||
        (E.Ty.Kind != TypeKind::Pointer && E.Ty.Bits < 32))
      return;
    Id<Decl> Target = E.Kind == ExprKind::Bind
                          ? E.Referenced
                          : P.Exprs[E.Operands[0]].Referenced;
    Id<Expr> Value = valueStoredBy(E);
    const Type &From = P.Exprs[Value].Ty;
    if (!Target || Code.Effect.escapes(Target) || From.isReal())
      return;
    for (const Effects &Each : FromThere)
      if (!Code.Effect.isInvariant(Value, Each) ||
          (&Each != FromThere.begin() && Each.Written.Named.contains(Target)))
        return;
    Symbols.MayWrap |= E.Ty.Bits && (!E.Ty.IsSigned || From.Bits > E.Ty.Bits);
    Known.Values[Target] = Symbols.valueOf(Value, Known);
    Trees.push_back(Value);
  }

  /// By the range of some part of the trees that has that value.
  bool isNonZero(Id<Term> Factor) {
    bool Found = false;
    for (Id<Expr> Tree : Trees)
      walk(P, Tree, [&](Id<Expr> Part) {
        Found |= P.Exprs[Part].Ty.Bits && !Code.Proven.of(Part).hasZero() &&
                 Symbols.valueOf(Part, Known).term() == Factor;
        // A range holds only where its node is evaluated.
        const Expr &E = P.Exprs[Part];
        return !Found && E.Kind != ExprKind::Conditional &&
               E.Op != Operator::And && E.Op != Operator::Or;
      });
    return Found;
  }

  /// An array with a name, or what only a `restrict` pointer reaches.
  bool isOwnObject(Id<Term> Base) const {
    const Term &T = Symbols[Base];
    return T.Referenced && !P.Decls[T.Referenced].IsReference &&
           ((T.Kind == TermKind::Variable && T.Ty.Kind == TypeKind::Array) ||
            (P.Decls[T.Referenced].IsRestrict &&
             P.Decls[T.Referenced].Kind == DeclKind::Parameter &&
             llvm::all_of(Code.Links.Stores[T.Referenced], [&](Id<Expr> Store) {
               return P.Exprs[Store].Kind == ExprKind::Bind;
             })));
  }

  bool differ(Id<Term> A, Id<Term> B) {
    if (!A || !B || Symbols[A].Kind != Symbols[B].Kind)
      return false;
    const Term &X = Symbols[A], &Y = Symbols[B];
    if (X.Kind == TermKind::Variable)
      return A != B && !P.Decls[X.Referenced].IsReference &&
             !P.Decls[Y.Referenced].IsReference;
    if (X.Kind == TermKind::Member)
      return X.Referenced == Y.Referenced &&
             differ(X.Operands[0].term(), Y.Operands[0].term());
    if (X.Kind != TermKind::Element)
      return false;
    Id<Term> First = Symbols.baseOf(X.Operands[0]);
    Id<Term> Second = Symbols.baseOf(Y.Operands[0]);
    if (First != Second)
      return (isOwnObject(First) && isOwnObject(Second)) ||
             (Symbols[First].Ty.Kind == TypeKind::Array &&
              Symbols[Second].Ty.Kind == TypeKind::Array &&
              differ(First, Second));
    Sum Distance = X.Operands[0] - Y.Operands[0];
    if (Distance.Parts.size() != 1)
      return false;
    const auto &[Factors, Times] = *Distance.Parts.begin();
    // A product of unsigned numbers may wrap around to zero.
    if (Symbols.MayWrap && !Factors.empty() &&
        (Factors.size() > 1 || std::abs(Times) > 1))
      return false;
    return llvm::all_of(Factors,
                        [&](Id<Term> Each) { return isNonZero(Each); });
  }

  const Sites &Code;
  const Program &P;
  Terms Symbols;
  Bindings Known;
  std::vector<Id<Expr>> Trees;
};

} // namespace

bool areDistinct(const Sites &Code, Id<Expr> Stored, Id<Expr> Read,
                 llvm::ArrayRef<Id<Expr>> Earlier) {
  return Code.Proven.areApart(Stored, Read) ||
         privateHolderOf(Code, Stored) != privateHolderOf(Code, Read) ||
         Addresses(Code, Earlier).differ(Stored, Read);
}

bool preserves(const Sites &Code, Id<Expr> Tree, Id<Expr> Value,
               llvm::ArrayRef<Id<Expr>> Earlier) {
  const Program &P = Code.P;
  Effects During = Code.Effect.of(Tree);
  if (Code.Effect.isInvariant(Value, During))
    return true;
  // A store of a real, and nothing else, can only change reads of reals.
  const Expr &E = P.Exprs[Tree];
  if (E.Kind != ExprKind::Assign || !E.Ty.isReal() || !During.Unknown.empty() ||
      !Code.Effect.of(Value).isPure())
    return false;
  bool Safe = true;
  walk(P, Tree, [&](Id<Expr> Part) {
    const Expr &Inner = P.Exprs[Part];
    return Safe &=
           Part == Tree ||
           (Inner.Kind != ExprKind::Assign &&
            (Inner.Kind != ExprKind::Call || Code.Effect.of(Part).isPure()));
  });
  walk(P, Value, [&](Id<Expr> Part) {
    const Expr &Read = P.Exprs[Part];
    if (Code.Effect.isInvariant(Part, During))
      return false;
    if (Read.IsRead || Read.Kind == ExprKind::Call)
      Safe &= Read.Ty.isReal() &&
              (Read.Computed != Format::None ||
               ((Read.Kind != ExprKind::Call ||
                 P.roleOf(Read) == Role::Container) &&
                areDistinct(Code, E.Operands[0], Part, Earlier)));
    return Safe;
  });
  return Safe;
}

} // namespace amp::operators
