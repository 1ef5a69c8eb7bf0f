// A matrix product keeps a square of its sums in registers, so that each load
// serves a whole row or column of it.
#include "Lowering.h"
#include "amp/strategy/matmul/Nests.h"

#include <cmath>

namespace amp::fixed {
namespace {

/// A node within the nest whose text means the value, and that depends on
/// nothing that the nest changes but those counters.
Id<Expr> spellingOf(const Program &P, const std::map<Id<Expr>, Value> &Roots,
                    matmul::Nest &Found, const Sum &Meant,
                    const LoopShape &Root, llvm::ArrayRef<Id<Decl>> Counters) {
  auto IsPlain = [&](Id<Expr> Node) {
    bool Is =
        Root.Extent.contains(P.Exprs[Node].Whole) && !Roots.contains(Node);
    walk(P, Node, [&](Id<Expr> Part) {
      const Expr &E = P.Exprs[Part];
      return Is &= E.Kind != ExprKind::Call && E.Kind != ExprKind::Assign &&
                   (E.Kind != ExprKind::Variable ||
                    !Root.Does.Written.Named.contains(E.Referenced) ||
                    llvm::is_contained(Counters, E.Referenced));
    });
    return Is;
  };
  Id<Expr> Spelled;
  forEachStmt(P, Root.Body, [&](Id<Stmt> Each) {
    Bindings Counting;
    for (const matmul::NestLoop &Loop : Found.Loops)
      if (P.Stmts[Loop.Whole].Whole.contains(P.Stmts[Each].Whole))
        Counting.Values[Loop.Variable] = Loop.Counter;
    walk(P, P.Stmts[Each].Value, [&](Id<Expr> Node) {
      if (P.Exprs[Node].Ty.isReal() && IsPlain(Node) &&
          Found.Symbols.valueOf(Node, Counting) == Meant)
        Spelled = Node;
      return !Spelled;
    });
  });
  return Spelled;
}

} // namespace

std::optional<Tile> Lowering::tileOf(const LoopShape &Root) {
  std::optional<matmul::Nest> Found =
      llvm::expectedToOptional(matmul::recognise(P, In.Effect, Root.Whole));
  if (!Found || Found->Products.size() != 1 || !Found->Cores.empty() ||
      !llvm::all_of(Found->Loops, [&](const matmul::NestLoop &Each) {
        return Each.IsDirect &&
               (Root.Extent.contains(P.Decls[Each.Variable].Where) ||
                In.Effect.isDeadAfter(Each.Variable, Root.Whole));
      }))
    return std::nullopt;
  const matmul::Product &Whole = Found->Products[0];
  auto ShapeOf = [&](const matmul::Axis &Along) -> const LoopShape * {
    const LoopShape *Shape =
        Along.Loop ? In.shapeOf(Found->Loops[*Along.Loop].Whole) : nullptr;
    return Shape && Shape->Test == Operator::Less &&
                   In.Effect.isInvariant(Shape->Start, Root.Does) &&
                   In.Effect.isInvariant(Shape->Limit, Root.Does)
               ? Shape
               : nullptr;
  };
  Tile Tiled{&Root, ShapeOf(Whole.A.Rows), ShapeOf(Whole.B.Columns),
             ShapeOf(Whole.A.Columns)};

  if (!Tiled.Rows || !Tiled.Columns || !Tiled.Inner ||
      !Made.Loops.contains(Tiled.Inner->Whole) || !Whole.A.Bands.empty() ||
      !Whole.B.Bands.empty() || !Whole.C.Bands.empty())
    return std::nullopt;
  Tiled.Trips = Made.Loops.at(Tiled.Inner->Whole).Trips;
  Id<Decl> I = Tiled.Rows->Counter, J = Tiled.Columns->Counter,
           K = Tiled.Inner->Counter;
  Id<Expr> A =
      spellingOf(P, Result.Roots, *Found, Whole.A.Of.Element, Root, {I, K});
  Id<Expr> B =
      spellingOf(P, Result.Roots, *Found, Whole.B.Of.Element, Root, {K, J});
  Id<Expr> C =
      spellingOf(P, Result.Roots, *Found, Whole.C.Of.Element, Root, {I, J});
  auto IsApart = [&](Id<Expr> Node) {
    return In.Tied.OfExpr[Node] != In.Tied.OfExpr[C];
  };
  if (!Tiled.Trips || !A || !B || !C || !formatOf(A) || !formatOf(B) ||
      !formatOf(C) || !IsApart(A) || !IsApart(B))
    return std::nullopt;

  // With no demand on its bits, a product is the high word as it comes.
  Value Left = leaf(Kind::Read, A), Right = leaf(Kind::Read, B);
  Tiled.Step = product(Left, Right, {INT_MIN / 2}, {});
  auto Excess = [&] {
    return bitsOf(1.01 * Tiled.Trips * Tiled.Step.Most) - 31;
  };
  while (Excess() > 0)
    Tiled.Step = product(shifted(Left, Tiled.Step.Parts[0].Frac - 1), Right,
                         {INT_MIN / 2}, {});

  if (Tiled.Step.Is != Kind::HighProduct || Whole.A.Of.IsTable ||
      Whole.B.Of.IsTable || formatOf(A)->Word != 32 || formatOf(B)->Word != 32)
    return std::nullopt;

  Fact OfSums{.Significant = MostBitsOfTiles};
  Want Wanted{formatOf(C)->Frac + 1};
  bool IsKnown = true;
  auto Scaled = [&](Value V, const matmul::Factor &By) {
    IsKnown &= By.Over.empty();
    for (const Sum &Each : By.Times) {
      Id<Expr> Node = spellingOf(P, Result.Roots, *Found, Each, Root, {});
      if ((IsKnown &= Node && IsApart(Node)))
        V = narrowed(product(std::move(V), wordOf(Node), Wanted, OfSums),
                     Wanted, OfSums);
    }
    V.IsNegated = By.IsNegated;
    return V;
  };
  Value Total{Kind::Temporary, Tiled.Step.Frac, Tiled.Step.Frac,
              Tiled.Trips * Tiled.Step.Most, Tiled.Trips * Tiled.Step.Seen};
  Total.Name = TileElement;
  std::vector<Value> Parts = {Scaled(std::move(Total), Whole.Alpha)};
  Value Place = leaf(Kind::Read, C), Old = Place;
  Old.Seen = Old.bound() / 4;
  if (Whole.Beta)
    Parts.push_back(Scaled(std::move(Old), *Whole.Beta));
  Tiled.Store =
      over(Kind::Store, std::move(Place),
           stored(sum(std::move(Parts), {formatOf(C)->Frac, true}, OfSums),
                  *formatOf(C)));
  return IsKnown ? std::optional(std::move(Tiled)) : std::nullopt;
}

void Lowering::lowerTiles() {
  Loop = nullptr;
  // A loop comes after those within it.
  for (auto [Whole, Known] : llvm::reverse(Made.Loops))
    if (const LoopShape *Root = Known.IsTiled ? In.shapeOf(Whole) : nullptr;
        Root && llvm::none_of(Result.Tiles, [&](const Tile &Outer) {
          return Outer.Root->Extent.contains(Root->Extent);
        }))
      if (std::optional<Tile> Tiled = tileOf(*Root))
        Result.Tiles.push_back(std::move(*Tiled));
}

} // namespace amp::fixed
