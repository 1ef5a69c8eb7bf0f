// A block of
//
//   for (j = 0; j < n; j++) {
//     sum = 0;
//     for (k = 0; k < m; k++) sum += a[k][j] * x[k];
//     y[j] = sum;
//   }
//
// is
//
//   double amp_sum_lanes[AMP_LANES];
//   AMP_EACH_LANE(j) amp_sum_lanes[amp_lane] = 0;
//   for (k = 0; k < m; k++)
//     AMP_EACH_LANE(j) amp_sum_lanes[amp_lane] += a[k][j] * x[k];
//   AMP_EACH_LANE(j) y[j] = amp_sum_lanes[amp_lane];
#include "Frame.h"
#include "Pragmas.h"
#include "Reductions.h"
#include "Rewrites.h"

namespace amp::math {
namespace {

bool walksColumns(const Body &Outer) {
  bool Gains = false;
  for (const Access &Each : Outer.Accesses) {
    if (!Each.Inner)
      continue;
    Id<Term> Inner = Outer.Inner[*Each.Inner].Counter;
    if (Each.isContiguousIn(Inner) && Each.movesWith(Outer.Counter))
      return false;
    Gains |= Each.isContiguousIn(Outer.Counter) && Each.movesWith(Inner);
  }
  return Gains;
}

bool recurs(const Code &C, const InnerLoop &Inner) {
  std::optional<Body> Trip =
      llvm::expectedToOptional(bodyOf(C, Inner.Loop.Whole));
  return Trip && (dependsOnNeighbours(*Trip) ||
                  !llvm::expectedToOptional(reductionsOf(C, *Trip)));
}

class OuterWriter {
public:
  OuterWriter(const Code &C, const Body &Trip, const Frame &Around)
      : C(C), P(C.P), Trip(Trip), Around(Around) {}

  Expected<Change> run(llvm::ArrayRef<Rewrite> InPlace);

private:
  Error giveLanesToScalars();
  Expected<std::string> textOf(Id<Stmt> Statement);
  Expected<std::string> declarationOf(const Stmt &S);

  const Code &C;
  const Program &P;
  const Body &Trip;
  const Frame &Around;
  Blocks Fast;
  std::vector<Rewrite> Own;
  std::map<Id<Decl>, std::string> LaneOf;
};

Error OuterWriter::giveLanesToScalars() {
  std::set<Id<Decl>> Shared, Spread;
  for (const InnerLoop &Each : Trip.Inner) {
    Shared.insert(Each.Loop.Counter);
    forEachStmt(C.P, Each.Loop.Body, [&](Id<Stmt> Node) {
      Shared.insert(P.Stmts[Node].Declared.begin(),
                    P.Stmts[Node].Declared.end());
    });
  }
  for (Id<Stmt> Each : statementsOf(P, Trip.Loop.Body))
    Spread.insert(P.Stmts[Each].Declared.begin(), P.Stmts[Each].Declared.end());
  for (const auto &[Variable, Mentions] : Trip.Scalars) {
    bool IsCounter =
        llvm::any_of(Trip.Inner, [&, Own = Variable](const InnerLoop &Each) {
          return Each.Loop.Counter == Own;
        });
    if (IsCounter && llvm::any_of(Mentions, [&](Id<Expr> Each) {
          return P.Exprs[Each].IsWritten;
        }))
      return fail("it also sets the counter of an inner loop");
    if (!Shared.contains(Variable) && !Trip.Declared.contains(Variable))
      Spread.insert(Variable);
  }
  std::set<std::string> Names;
  for (Id<Decl> Each : Spread) {
    const Decl &D = P.Decls[Each];
    if (Shared.contains(Each) && !Trip.Scalars.contains(Each))
      return fail("`{}` is declared but not used", D.Name);
    if (!D.Ty.isReal() || !isFloatOrDouble(D.Ty.Real) ||
        !Trip.Scalars.contains(Each) ||
        !(Trip.Declared.contains(Each) ||
          C.Effect.isDeadAfter(Each, Trip.Loop.Whole)))
      return fail("`{}` cannot have a value for each lane", D.Name);
    const std::vector<Id<Expr>> &Mentions = Trip.Scalars.at(Each);
    std::string Name = nameAfter(P, Mentions[0], "lanes", Names);
    LaneOf[Each] = Name + "[amp_lane]";
    Fast.Block.push_back(
        fmt::format("{} {}[AMP_LANES];", keywordOf(D.Ty.Real), Name));
    for (Id<Expr> Mention : Mentions) {
      AMP_TRY(C.spanOf(Mention, Around.Tail));
      Own.push_back(C.replacing(Mention, {LaneOf[Each]}));
    }
  }
  return Error::success();
}

/// As assignments to the lanes; empty if it gives no value.
Expected<std::string> OuterWriter::declarationOf(const Stmt &S) {
  std::vector<std::string> Stores;
  for (Id<Stmt> Each : S.Children) {
    Id<Expr> Bind = P.Stmts[Each].Value;
    Span Value = AMP_TRY(C.spanOf(C.operand(Bind, 0), Around.Tail));
    Stores.push_back(LaneOf.at(P.Exprs[Bind].Referenced) + " = " +
                     AMP_TRY(C.Excerpt.textOf(Value, Own)));
  }
  return Stores.empty()
             ? ""
             : Around.eachLane() + ' ' + llvm::join(Stores, ", ") + ';';
}

Expected<std::string> OuterWriter::textOf(Id<Stmt> Statement) {
  if (!P.Stmts[Statement].Declared.empty())
    return declarationOf(P.Stmts[Statement]);
  Span Whole = extentOf(P, Statement);
  if (!holds(Around.Tail, Whole))
    return fail("a macro spells several of its statements");
  auto Inner = llvm::find_if(Trip.Inner, [&](const InnerLoop &Each) {
    return Each.Loop.Whole == Statement;
  });
  std::string Head;
  if (Inner != Trip.Inner.end()) {
    AMP_CHECK(checkUnbound(C, Statement));
    Span Tail = AMP_TRY(tailOf(C, Inner->Loop));
    Head = AMP_TRY(C.Excerpt.textOf(between(Whole, Whole.Begin, Tail.Begin))) +
           ' ';
    Whole = Tail;
  }
  std::string Text = Head + Around.eachLane() + (Head.empty() ? " " : "") +
                     AMP_TRY(C.Excerpt.textOf(Whole, Own));
  // Its later lines move to the level of the outer loop, as the frame expects.
  return llvm::join(
      llvm::split(Text,
                  '\n' + std::string(P.indentOf(P.Stmts[Statement].Whole))),
      '\n' + std::string(P.indentOf(P.Stmts[Trip.Loop.Whole].Whole)));
}

Expected<Change> OuterWriter::run(llvm::ArrayRef<Rewrite> InPlace) {
  Own = InPlace;
  Fast = {AMP_TRY(overlapTests(C, Trip))};
  AMP_CHECK(giveLanesToScalars());
  for (Id<Stmt> Each : statementsOf(P, Trip.Loop.Body))
    if (std::string Text = AMP_TRY(textOf(Each)); !Text.empty())
      Fast.Block.push_back(std::move(Text));
  return Change{
      .Rewrites = Around.around(Fast),
      .Users = {P.Stmts[Trip.Loop.Whole].Whole},
      .Summary = fmt::format(
          "runs {} trips side by side through its inner loops", Lanes)};
}

} // namespace

Expected<Change> sideBySide(const Code &C, Id<Stmt> Loop,
                            llvm::ArrayRef<Rewrite> InPlace) {
  Body Trip = AMP_TRY(bodyOf(C, Loop));
  if (Trip.Element || !Trip.Carried.empty() || Trip.Continues ||
      llvm::any_of(Trip.Accesses, [&](const Access &Each) {
        return Each.IsWritten && !Each.movesWith(Trip.Counter);
      }))
    return fail("its trips are not independent");
  if (!walksColumns(Trip) &&
      llvm::none_of(Trip.Inner,
                    [&](const InnerLoop &Each) { return recurs(C, Each); }))
    return fail("its inner loops would gain nothing");
  Frame Around(C.P, AMP_TRY(headOf(C, Trip, "AMP_LANES")));
  return OuterWriter(C, Trip, Around).run(InPlace);
}

} // namespace amp::math
