// A block of `for (i = 0; i < n; i++) sum += exp(x[i]) / d;` is
//
//   amp_misses amp_out = {0, 0};
//   double amp_sum_lanes[AMP_LANES] = {0};
//   AMP_EACH_CHECKED_LANE(i, amp_out)
//     amp_sum_lanes[amp_lane] += amp_exp_1_lane(x[i], &amp_out) *
//     amp_d_inverse;
//   if (amp_missed(amp_out))
//     break;
//   AMP_EACH_LANE(i) amp_sum_so_far[amp_lane] += amp_sum_lanes[amp_lane];
//
// A block that misses must leave nothing behind that the loop, which then runs
// it again, would not overwrite.  Where none can miss, the lanes outlive the
// blocks.
#include "Lanes.h"
#include "Frame.h"

namespace amp::math {
namespace {

class LaneWriter {
public:
  LaneWriter(const Code &C, const VectorLoop &Loop, const Frame &Around,
             Summing How)
      : C(C), P(C.P), Loop(Loop), Trip(Loop.Trip), Around(Around), How(How),
        Misses((How != Summing::Accurately && Loop.has(CallKind::Fitted)) ||
               Loop.takesNaN()) {}

  Expected<Change> run(Fits Fitted, llvm::ArrayRef<Rewrite> InPlace);

private:
  Error checkRedoable() const;
  Error saveWhatIsOverwritten();
  Error invertDivisors();
  Error splitIntoLanes(const Reduction &Each);
  std::string summary() const;

  const Code &C;
  const Program &P;
  const VectorLoop &Loop;
  const Body &Trip;
  const Frame &Around;
  const Summing How;
  const bool Misses;
  std::set<std::string> Names;
  std::vector<Rewrite> Own;
  Blocks Fast;
  /// Of one block: before its lanes, after them, when it misses, and when it
  /// does not.
  Lines Opening, Checking, Undoing, Closing;
};

/// After a miss the lanes compute with nonsense, which must do no harm.
Error LaneWriter::checkRedoable() const {
  if (Trip.Loop.Does.Asserts)
    return fail("a function that it calls has an assertion");
  for (Id<Expr> Node :
       llvm::concat<const Id<Expr>>(Loop.Nodes, Loop.Helpers.Nodes))
    if (const Expr &E = P.Exprs[Node];
        E.Ty.Bits > 1 && !E.isComparison() && !E.Constant &&
        (E.Computed != Format::None ||
         (E.Kind == ExprKind::Cast && P.Exprs[E.Operands[0]].Ty.isReal())))
      return fail("it turns a real into an integer");
  for (Id<Decl> Each : llvm::make_first_range(Trip.Scalars))
    if (!Trip.Declared.contains(Each) && !Trip.Carried.contains(Each) &&
        !Trip.AtEnd.Assigned.contains(Each) &&
        !C.Effect.isDeadAfter(Each, Trip.Loop.Whole))
      return fail("only some trips set `{}`, which is used after it",
                  P.Decls[Each].Name);
  return Error::success();
}

Error LaneWriter::saveWhatIsOverwritten() {
  for (const Access &Each : Trip.Accesses) {
    // Within a trip, `a[k][j]` may be the `a[i][j]` that it stores.
    bool IsRead = llvm::any_of(Trip.Accesses, [&](const Access &Other) {
      return Other.IsRead && Other.Base == Each.Base &&
             Other.Fields == Each.Fields;
    });
    if (!Each.IsWritten || !Each.movesWith(Trip.Counter) ||
        (!IsRead && Trip.AtEnd.Stored.contains(Each.Place)))
      continue;
    std::string Place = AMP_TRY(hoisted(C, Trip, Each.Mentions[0]));
    if (!Trip.AtEnd.Touched.contains(Each.Place))
      return fail("only some trips touch `{}`, so a block could not be undone",
                  Place);
    std::string Saved = nameAfter(P, Each.Mentions[0], "before", Names);
    Opening.push_back(fmt::format("{} {}[AMP_LANES];",
                                  keywordOf(P.Exprs[Each.Mentions[0]].Ty.Real),
                                  Saved));
    Opening.push_back(
        fmt::format("{} {}[amp_lane] = {};", Around.eachLane(), Saved, Place));
    Undoing.push_back(
        fmt::format("{} {} = {}[amp_lane];", Around.eachLane(), Place, Saved));
  }
  return Error::success();
}

Error LaneWriter::invertDivisors() {
  std::map<std::pair<std::string, Format>, std::string> Inverses;
  for (Id<Expr> Node : Loop.Divisions) {
    Id<Expr> Divisor = C.operand(Node, 1);
    Format Real = P.Exprs[Node].Computed;
    std::string Text = AMP_TRY(hoisted(C, Trip, Divisor));
    std::string &Name = Inverses[{Text, Real}];
    if (Name.empty()) {
      Name = nameAfter(P, Divisor, "inverse", Names);
      Fast.Tests.push_back(
          fmt::format("amp_is_invertible_{}({})", keywordOf(Real), Text));
      bool IsFactor = AMP_TRY(C.factor(Divisor, Around.Tail)).size() == 1;
      Fast.Before.push_back(fmt::format("const {} {} = 1.0{} / {};",
                                        keywordOf(Real), Name,
                                        Real == Format::Float ? "f" : "",
                                        IsFactor ? Text : '(' + Text + ')'));
    }
    Span Slash = AMP_TRY(C.operatorOf(Node));
    Own.push_back({between(Slash, Slash.Begin, Slash.Begin + 1), {"*"}});
    Own.push_back({P.Exprs[Divisor].Whole, {Name}});
  }
  return Error::success();
}

Error LaneWriter::splitIntoLanes(const Reduction &Each) {
  std::string Target = AMP_TRY(hoisted(C, Trip, Each.Mentions[0]));
  if (Each.MayBeAbsent &&
      (Each.Kind != Fold::Sum || How == Summing::Accurately))
    return fail("only some trips touch `{}`", Target);
  if (Each.Kind == Fold::Count) {
    // Compilers split these themselves.
    if (Misses) {
      std::string Saved = nameAfter(P, Each.Mentions[0], "before", Names);
      Opening.push_back(
          fmt::format("const __typeof__({0}) {1} = {0};", Target, Saved));
      Undoing.push_back(fmt::format("{} = {};", Target, Saved));
    }
    return Error::success();
  }
  bool IsPerBlock = Misses || (Each.Kind == Fold::Sum && How != Summing::Split);
  Lines &Starts = IsPerBlock ? Opening : Fast.Before,
        &Ends = IsPerBlock ? Closing : Fast.After;
  std::string Name = nameAfter(P, Each.Mentions[0], "lanes", Names),
              Lane = Name + "[amp_lane]";
  const char *Type = keywordOf(
      IsPerBlock && How != Summing::Accurately ? Each.OfTerms : Each.Real);
  for (Id<Expr> Mention : Each.Mentions) {
    AMP_TRY(C.spanOf(Mention, Around.Tail));
    Own.push_back(C.replacing(Mention, {Lane}));
  }

  if (Each.Kind != Fold::Sum) {
    bool IsLeast = Each.Kind == Fold::Least;
    Starts.push_back(fmt::format("{} {}[AMP_LANES];", Type, Name));
    Starts.push_back(fmt::format("amp_fill_{}({}, {});", Type, Name, Target));
    Ends.push_back(fmt::format("{} = amp_{}_{}({});", Target,
                               IsLeast ? "least" : "greatest", Type, Name));
    if (Each.TakesNaN)
      Checking.push_back(
          fmt::format("amp_expect_numbers_{}({}, &amp_out);", Type, Name));
    for (auto [If, Value] : Each.Tests) {
      Span Whole = extentOf(P, If);
      if (!holds(Around.Tail, Whole))
        return fail("a macro's body updates `{}`", Target);
      Own.push_back({Whole,
                     {fmt::format("{0} = amp_{1}_{2}({0}, ", Lane,
                                  IsLeast ? "min" : "max", Type),
                      AMP_TRY(C.spanOf(Value, Whole)), ");"}});
    }
    return Error::success();
  }
  Starts.push_back(fmt::format("{} {}[AMP_LANES] = {{0}};", Type, Name));
  std::string Total = fmt::format("amp_total_{}({})", Type, Name);
  // What is not 0 shows that a trip has touched the sum.
  auto Adding = [&](const std::string &Term) {
    return (Each.MayBeAbsent ? fmt::format("if (amp_size_{}({})) ", Type, Term)
                             : "") +
           fmt::format("{} += {};", Target, Term);
  };
  if (How == Summing::InOrder) {
    Ends.push_back("for (int amp_lane = 0; amp_lane < AMP_LANES; amp_lane++)");
    Ends.push_back(Around.nested(Adding(Lane)));
  } else if (How == Summing::Split) {
    if (Misses) {
      std::string Kept = nameAfter(P, Each.Mentions[0], "so_far", Names);
      Type = keywordOf(Each.Real);
      Fast.Before.push_back(
          fmt::format("{} {}[AMP_LANES] = {{0}};", Type, Kept));
      Closing.push_back(
          fmt::format("{} {}[amp_lane] += {};", Around.eachLane(), Kept, Lane));
      Total = fmt::format("amp_total_{}({})", Type, Kept);
    }
    Fast.After.push_back(Adding(Total));
  } else {
    std::string Lost = nameAfter(P, Each.Mentions[0], "lost", Names);
    Fast.Before.push_back(fmt::format("{} {} = 0;", Type, Lost));
    Ends.push_back(fmt::format("{0} = amp_compensated_{1}({0}, {2}, &{3});",
                               Target, Type, Total, Lost));
  }
  return Error::success();
}

std::string LaneWriter::summary() const {
  if (How == Summing::Accurately)
    return "sums in pairs, with compensation";
  std::vector<std::string> Parts = {
      fmt::format("runs {} trips side by side", Lanes)};
  if (!Around.Lead.empty())
    Parts.emplace_back("gives threads its trips in chunks");
  if (How == Summing::Split && Loop.has(Fold::Sum))
    Parts.emplace_back("splits its sums");
  if (!Loop.Divisions.empty())
    Parts.emplace_back("multiplies by a reciprocal");
  if (!Fast.Tests.empty())
    Parts.emplace_back("runs as before if a test at its start fails");
  return llvm::join(Parts, "; ");
}

Expected<Change> LaneWriter::run(Fits Fitted, llvm::ArrayRef<Rewrite> InPlace) {
  if (Misses && How == Summing::Accurately)
    return fail("a NaN in it could change an extreme");
  Fast = {AMP_TRY(overlapTests(C, Trip))};
  CallRewriter Calls(C, Fitted, InPlace);
  Own = InPlace;
  if (How != Summing::Accurately) {
    Own = AMP_TRY(
        Calls.rewrite(Trip.Loop.Whole, Loop.Nodes, Around.Tail, "&amp_out"));
    AMP_CHECK(invertDivisors());
  }
  if (Misses) {
    AMP_CHECK(checkRedoable());
    AMP_CHECK(saveWhatIsOverwritten());
    Opening.emplace_back("amp_misses amp_out = {0, 0};");
  }
  for (const Reduction &Each : Loop.Reductions)
    AMP_CHECK(splitIntoLanes(Each));

  Fast.Block = Opening;
  Fast.Block.push_back(
      (Misses ? Around.eachCheckedLane("amp_out") : Around.eachLane()) +
      Around.Opening + AMP_TRY(C.Excerpt.textOf(Around.Tail, Own)) +
      Around.Closing);
  llvm::append_range(Fast.Block, Checking);
  if ((Fast.Breaks = Misses)) {
    Fast.Block.push_back(std::string("if (amp_missed(amp_out))") +
                         (Undoing.empty() ? "" : " {"));
    for (const std::string &Each : Undoing)
      Fast.Block.push_back(Around.nested(Each));
    Fast.Block.push_back(Around.nested("break;"));
    if (!Undoing.empty())
      Fast.Block.emplace_back("}");
  }
  llvm::append_range(Fast.Block, Closing);

  Change Made = std::move(Calls.Added);
  llvm::append_range(Made.Rewrites, Around.around(Fast));
  Made.Users.insert(P.Stmts[Trip.Loop.Whole].Whole);
  Made.Summary = summary();
  size_t Extremes = 0, Choices = 0;
  for (const Reduction &Each : Loop.Reductions)
    Extremes += Each.Tests.size();
  forEachStmt(C.P, Trip.Loop.Body, [&](Id<Stmt> Each) {
    Choices += P.Stmts[Each].Kind == StmtKind::If;
  });
  if (Span Start = C.startOfFunction(Trip.Loop.Whole);
      Start && How != Summing::Accurately &&
      (Loop.Helpers.HasConditions ||
       (Trip.HasConditions && (Choices > Extremes || !Extremes))))
    Made.Attributes[Start].insert("AMP_VECTORISE_CONDITIONS");
  return Made;
}

} // namespace

Expected<Change> inLanes(const Code &C, const VectorLoop &Loop, Summing How,
                         Fits Fitted, llvm::ArrayRef<Rewrite> InPlace) {
  // Compensation would not carry over from chunk to chunk.
  Frame Around(C.P,
               AMP_TRY(headOf(C, Loop.Trip,
                              How == Summing::Accurately ? "" : "AMP_CHUNK")));
  return LaneWriter(C, Loop, Around, How).run(Fitted, InPlace);
}

} // namespace amp::math
