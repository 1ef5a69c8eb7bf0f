#include "VectorLoop.h"
#include "Exactness.h"
#include "Overlap.h"

namespace amp::math {
namespace {

bool isInvariant(const Code &C, const Body &Trip, Id<Expr> Node) {
  bool Stays = true;
  walk(C.P, Node, [&](Id<Expr> Part) {
    const Expr &E = C.P.Exprs[Part];
    if (const Access *Read = Trip.accessAt(Part)) {
      Stays &= !Read->IsWritten && !Read->movesWith(Trip.Counter) &&
               (E.Kind == ExprKind::Variable ||
                Trip.AtEnd.Touched.contains(Read->Place));
      return false;
    }
    // Any other read from memory is of an integer, and may be conditional.
    bool IsPlain = E.Kind == ExprKind::Variable
                       ? !Trip.Loop.Does.Written.Named.contains(E.Referenced)
                   : E.Kind == ExprKind::Call
                       ? C.P.roleOf(E) == Role::Math &&
                             C.P.Functions[E.Callee].Definitions.empty()
                       : !Trip.HasConditions ||
                             (!E.IsRead &&
                              (E.Ty.isReal() || (E.Op != Operator::Divide &&
                                                 E.Op != Operator::Remainder)));
    return Stays &= IsPlain;
  });
  return Stays;
}

bool dividesByInvariant(const Code &C, const Body &Trip, Id<Expr> Node) {
  const Expr &E = C.P.Exprs[Node];
  if (E.Op != Operator::Divide || !isFloatOrDouble(E.Computed) ||
      !E.Ty.isReal())
    return false;
  Id<Expr> Divisor = C.operand(Node, 1);
  return !C.P.Exprs[Divisor].Constant && isInvariant(C, Trip, Divisor) &&
         !isInvariant(C, Trip, C.operand(Node, 0)) &&
         !decidesExactly(C, Node) &&
         holds(C.P.Stmts[Trip.Loop.Whole].Whole, E.Whole) &&
         llvm::expectedToOptional(C.operatorOf(Node));
}

} // namespace

Expected<VectorLoop> vectorLoopOf(const Code &C, Id<Stmt> Loop) {
  VectorLoop Found{AMP_TRY(bodyOf(C, Loop))};
  const Body &Trip = Found.Trip;
  Found.Helpers = factsOf(C, Trip.HelperCalls);
  if (!Trip.Inner.empty())
    return fail("it holds another loop");
  if (Found.Helpers.Iterates)
    return fail("a function that it calls has a loop, or fills an array");
  if (dependsOnNeighbours(Trip))
    return fail("a trip uses an element that a nearby one writes");
  Found.Reductions = AMP_TRY(reductionsOf(C, Trip));

  std::set<Id<Expr>> Hoisted;
  for (Id<Expr> Node : C.nodesIn(Trip.Loop.Body)) {
    if (Hoisted.contains(Node))
      continue;
    Found.Nodes.push_back(Node);
    if (dividesByInvariant(C, Trip, Node)) {
      Found.Divisions.push_back(Node);
      walk(C.P, C.operand(Node, 1),
           [&](Id<Expr> Part) { return Hoisted.insert(Part).second; });
    }
  }
  for (Id<Expr> Node : llvm::concat<Id<Expr>>(Found.Nodes, Found.Helpers.Nodes))
    if (std::optional<MathCall> Call = mathCallAt(C, Node))
      Found.Calls.push_back(*Call);
  return Found;
}

} // namespace amp::math
