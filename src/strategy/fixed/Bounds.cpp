// Runs the program on errors in place of values. All elements of an array share
// one bound. Errors are counted in steps of each value's own format.
#include "Bounds.h"
#include "Affine.h"

#include <llvm/Support/SaveAndRestore.h>

#include <bit>
#include <cmath>

namespace amp::fixed {
namespace {

/// As in `f(a, f(b, c))`, where the inner call must not erase the error of `a`.
bool callsWithinItself(const Program &P, const Expr &Call) {
  bool Does = false;
  if (Call.Kind == ExprKind::Call)
    for (Id<Expr> Operand :
         llvm::drop_begin(Call.Operands, !Call.Operands.empty()))
      walk(P, Operand, [&](Id<Expr> Part) {
        const Expr &Inner = P.Exprs[Part];
        return !(Does |= Inner.Kind == ExprKind::Call &&
                         !P.Functions[Inner.Callee].Definitions.empty());
      });
  return Does;
}

class Interpreter {
public:
  Interpreter(const Code &In, const Allocation &Made, const Lowered &All)
      : In(In), P(In.P), Made(Made), All(All) {}

  void call(Id<Function> Called);

  /// Values stay within the profile, and the original's round-off counts too.
  bool FollowsProfile = false;
  bool IsUnbounded = false;
  /// For each `Clear` and `Leave`.
  std::map<const Value *, double> Worst;

private:
  double magnitudeOf(const Value &V) const {
    return FollowsProfile ? std::ldexp(V.largest(), V.Frac) : V.Most;
  }
  double leastOf(const Value &V) const {
    return V.Is == Kind::Clear ? V.Number
           : FollowsProfile    ? std::ldexp(V.Least * V.OfLeast, V.Frac)
                               : 0;
  }
  Affine errorOf(const Value &V, double Most = INFINITY);
  Affine errorOfProduct(const Value &V);
  double errorOfCall(const Value &V, double Size);
  void store(Id<Group> Held, Affine Error);
  bool run(Id<Expr> Node);
  bool runParts(Id<Expr> Node);
  /// A leaf may be all of the root that it stands in.
  bool runLeaf(Id<Expr> Node) {
    auto Root = All.Roots.find(Node);
    return Root != All.Roots.end() && Root->second.Is == Kind::Give
               ? runParts(Node)
               : run(Node);
  }
  void run(Id<Stmt> Node);
  void runLoop(Id<Stmt> Node);
  double tripsOf(Id<Stmt> Node) const;

  const Code &In;
  const Program &P;
  const Allocation &Made;
  const Lowered &All;
  State Errors;
  std::set<Id<Function>> Running;
  /// The errors at each `return` so far, of the function at hand.
  std::optional<State> Returned;
  /// A store here may be skipped, so it cannot replace what was there.
  bool MaySkip = false;
  uint32_t Unknowns = 0;
  /// Keeps the analysis of a large program short.
  int Steps = 400'000;
};

Affine Interpreter::errorOfProduct(const Value &V) {
  const Value &A = V.Parts[0], &B = V.Parts[1];
  Affine OfA = errorOf(A), OfB = errorOf(B), Error;
  double Scale = V.Is == Kind::HighProduct ? 0x1p-32 : 1;
  if (B.Is == Kind::Constant && !B.IsNamed)
    Error.add(OfA, std::ldexp(B.Number, B.OwnFrac) * Scale);
  else
    Error.Own = OfA.radius() * magnitudeOf(B) * Scale;
  Error.Own += (magnitudeOf(A) + OfA.radius()) * OfB.radius() * Scale +
               (V.Is == Kind::HighProduct);
  return Error;
}

/// The constants are those that shipped/fixed/functions.h states.
double Interpreter::errorOfCall(const Value &V, double Size) {
  const Value &X = V.Parts[0];
  double Given = errorOf(X).radius(), One = std::ldexp(1, V.OwnFrac);
  if (V.Name.starts_with('f'))
    return std::max(Given,
                    V.Parts.size() > 1 ? errorOf(V.Parts[1]).radius() : 0);
  if (V.Name == "sqrt") {
    double Least = X.Is == Kind::Clear || !X.MayBeZero ? leastOf(X) : 0;
    double Root = Given < Least ? Given / std::sqrt(Least) : std::sqrt(Given);
    return Root * std::sqrt(std::ldexp(1, V.Amount)) + 2;
  }
  if (V.Name == "log")
    return Given < leastOf(X)
               ? One * (Given / (leastOf(X) - Given) + 2.5e-8) + 1
               : INFINITY;
  double Off = std::ldexp(Given + magnitudeOf(X) * 0x1p-31, -X.Frac);
  return V.Name == "exp" ? Size * (std::expm1(Off) + 2.5e-8) + 1
                         : One * (Off + 1.6e-8);
}

void Interpreter::store(Id<Group> Held, Affine Error) {
  bool IsOne = Held.Index >= In.Tied.All.size();
  if (!IsOne) {
    const Group &G = In.Tied.All[Held];
    IsOne = G.IsScalar && G.Members.size() == 1 &&
            !In.Effect.escapes(G.Members[0]) && !MaySkip;
  }
  if (!IsOne) {
    Errors[Held] = upTo(std::max(Errors[Held].radius(), Error.radius()));
    return;
  }
  // Each read of the variable has this very error.
  Error.Weights[Unknowns++] = std::exchange(Error.Own, 0);
  Errors[Held] = std::move(Error);
}

Affine Interpreter::errorOf(const Value &V, double Most) {
  IsUnbounded |= --Steps < 0;
  double Size = std::min(magnitudeOf(V), Most);
  Affine Error;
  switch (V.Is) {
  case Kind::Read:
    runParts(V.Source);
    [[fallthrough]];
  case Kind::Temporary:
    Error = Errors[V.Held];
    break;
  case Kind::Constant: {
    double Exact = std::ldexp(V.Seen, V.OwnFrac);
    Error.Own = Exact == std::floor(Exact) && !V.IsNamed ? 0
                : Exact < 1                              ? 1
                                                         : 0.5;
    break;
  }
  case Kind::Integer:
  case Kind::Native:
    runLeaf(V.Source);
    break;
  case Kind::Enter:
    // We do not follow errors through float code.
    Error.Own =
        !V.Parts.empty() || (V.Source && runLeaf(V.Source)) ? INFINITY : 0.5;
    break;
  case Kind::Shift:
    Error.add(errorOf(V.Parts[0]), std::ldexp(1, V.Amount));
    Error.Own += V.Amount > 0 ? 0 : V.Rounds ? 0.5 : 1;
    break;
  case Kind::Sum:
    for (const Value &Part : V.Parts)
      Error.add(errorOf(Part), Part.IsNegated ? -1 : 1);
    break;
  case Kind::Product:
  case Kind::HighProduct:
  case Kind::WideProduct:
    Error = errorOfProduct(V);
    break;
  case Kind::Quotient: {
    double Top = errorOf(V.Parts[0]).radius();
    double Bottom = errorOf(V.Parts[1]).radius();
    double Least = leastOf(V.Parts[1]) - Bottom;
    Error =
        upTo(Least > 0 ? (std::ldexp(Top, V.Amount) + Size * Bottom) / Least +
                             1 + (V.Number > 0 ? Size * 0x1p-23 : 0)
                       : INFINITY);
    break;
  }
  case Kind::Call:
    Error = upTo(errorOfCall(V, Size));
    break;
  case Kind::Select:
  case Kind::Compare:
  case Kind::Scan: {
    llvm::SaveAndRestore Unsure(MaySkip, true);
    for (const Value &Part : V.Parts)
      Error.Own = std::max(Error.Own, errorOf(Part).radius());
    if (V.Is == Kind::Compare)
      Error = {};
    break;
  }
  case Kind::Fit:
  case Kind::Narrow:
  case Kind::Truncate:
    Error = errorOf(V.Parts[0], V.Most);
    break;
  case Kind::Clear:
  case Kind::Leave:
    Error = errorOf(V.Parts[0]);
    Worst[&V] = std::max(Worst[&V], Error.radius());
    break;
  case Kind::Store:
  case Kind::Give:
    Error = errorOf(V.Parts.back());
    if (V.Is == Kind::Store && V.Parts[0].Source)
      runParts(V.Parts[0].Source);
    store(V.Is == Kind::Give ? V.Held : V.Parts[0].Held, Error);
    break;
  }
  Error.Own += FollowsProfile ? V.FloatError : 0;
  return Error;
}

/// Gives whether its value is a float that depends on fixed-point ones.
bool Interpreter::run(Id<Expr> Node) {
  if (!Node)
    return false;
  auto Root = All.Roots.find(Node);
  if (Root == All.Roots.end())
    return runParts(Node);
  errorOf(Root->second);
  return Root->second.Is == Kind::Leave;
}

bool Interpreter::runParts(Id<Expr> Node) {
  const Expr &E = P.Exprs[Node];
  bool Depends = false;
  {
    llvm::SaveAndRestore Unsure(
        MaySkip, MaySkip || E.Kind == ExprKind::Conditional ||
                     E.Op == Operator::And || E.Op == Operator::Or ||
                     callsWithinItself(P, E));
    for (Id<Expr> Operand : E.Operands)
      Depends |= run(Operand);
  }
  if (E.Kind == ExprKind::Call) {
    IsUnbounded |= P.Functions[E.Callee].IsSignature ||
                   !P.Functions[E.Callee].Overriders.empty();
    call(E.Callee);
  }
  Id<Group> Of = In.Tied.OfExpr[Node];
  if (!Of || Made.Stored.contains(Of))
    return Depends && E.Ty.holdsReals();
  if (Depends && E.Kind != ExprKind::Index)
    Errors[Of] = upTo(INFINITY);
  return Depends || Errors.contains(Of);
}

void Interpreter::call(Id<Function> Called) {
  const Function &F = P.Functions[Called];
  IsUnbounded |= !Running.insert(Called).second;
  if (IsUnbounded)
    return;
  if (auto Entry = All.Entries.find(Called); Entry != All.Entries.end())
    for (const Value &Each : Entry->second)
      errorOf(Each);
  for (const Definition &Defined : F.Definitions) {
    bool Jumps = false;
    forEachStmt(P, Defined.Body, [&](Id<Stmt> Each) {
      StmtKind Is = P.Stmts[Each].Kind;
      Jumps |= llvm::is_contained({StmtKind::Break, StmtKind::Continue,
                                   StmtKind::Switch, StmtKind::Opaque},
                                  Is);
      IsUnbounded |= Is == StmtKind::Goto;
    });
    // A call that may be skipped is like a function that may return at once.
    llvm::SaveAndRestore Outer(Returned,
                               MaySkip ? std::optional(Errors) : std::nullopt);
    llvm::SaveAndRestore Unsure(MaySkip, Jumps);
    run(Defined.Body);
    if (Returned)
      join(Errors, *Returned);
  }
  Running.erase(Called);
}

void Interpreter::run(Id<Stmt> Node) {
  if (!Node || IsUnbounded)
    return;
  const Stmt &S = P.Stmts[Node];
  if (S.Kind == StmtKind::Loop || S.Kind == StmtKind::DoLoop)
    return runLoop(Node);
  run(S.Value);
  if (S.Kind == StmtKind::Return)
    join(Returned ? *Returned : Returned.emplace(Errors), Errors);
  if (S.Kind == StmtKind::If) {
    State Other = Errors;
    run(S.Children[0]);
    std::swap(Errors, Other);
    run(S.Children.size() > 1 ? S.Children[1] : Id<Stmt>());
    return join(Errors, Other);
  }
  auto Moved = All.Loops.find(Node);
  if (Moved != All.Loops.end())
    for (const Value &Each : Moved->second.Before)
      errorOf(Each);
  for (Id<Stmt> Child : S.Children)
    run(Child);
  if (Moved != All.Loops.end())
    for (const Value &Each : Moved->second.After)
      errorOf(Each);
}

double Interpreter::tripsOf(Id<Stmt> Node) const {
  if (auto Known = Made.Loops.find(In.Effect.parentOf(Node));
      Known != Made.Loops.end() && Known->second.Trips > 0)
    return Known->second.Trips;
  double Count = 0;
  forEachStmt(P, Node, [&](Id<Stmt> Each) {
    if (P.Stmts[Each].Value)
      Count = std::max(Count, countOf(P, Made, P.Stmts[Each].Value));
  });
  return FollowsProfile && Count > 0 ? Count : INFINITY;
}

void Interpreter::runLoop(Id<Stmt> Node) {
  constexpr double FewTrips = 16;
  const Stmt &S = P.Stmts[Node];
  auto After = [&](const State &Before) {
    Errors = Before;
    run(S.Value);
    run(S.Children.empty() ? Id<Stmt>() : S.Children[0]);
    run(S.Step);
    run(S.Kind == StmtKind::DoLoop ? S.Value : Id<Expr>());
    join(Errors, Before);
    return Errors;
  };
  auto Holds = [&](const State &Guess, const State &Limit) {
    auto Earlier = Worst;
    bool Is = covers(Limit, After(Guess));
    if (!Is)
      Worst = std::move(Earlier);
    return Is;
  };
  State Now = Errors;
  double Trips = tripsOf(Node);
  for (int Trip = 0; Trip < Trips && !IsUnbounded; ++Trip) {
    State Next = After(Now);
    if (Next == Now)
      return;
    double Left = Trips - Trip;
    if (Trip >= 2 && Left > FewTrips && std::has_single_bit(unsigned(Trip))) {
      // Errors may settle, as in a stable filter. Else they may grow by at most
      // as much on the last trip as on this one; a trip is convex in them, and
      // so that holds for all trips between.
      for (double Times : {8.0, 4096.0})
        if (State Guess = stretched(Now, Next, Times);
            Times < Left && Holds(Guess, Guess))
          return;
      if (State Last = stretched(Now, Next, 1.1 * Left);
          std::isfinite(Left) &&
          Holds(stretched(Now, Next, 1.1 * (Left - 1)), Last)) {
        Errors = std::move(Last);
        return;
      }
      if (Trip >= FewTrips)
        Next = stretched(Now, Next, INFINITY);
    }
    Errors = Now = std::move(Next);
  }
  run(S.Value);
}

} // namespace

ErrorBound boundError(const Code &In, const Allocation &Made,
                      const Lowered &All) {
  Interpreter Runner(In, Made, All);
  Runner.FollowsProfile = true;
  bool HasEntry = false;
  for (Id<Function> Each : In.P.Functions.ids())
    if (In.P.Functions[Each].Name == "main") {
      Runner.call(Each);
      HasEntry = true;
    }
  if (!HasEntry || Runner.IsUnbounded)
    return {INFINITY, INFINITY};
  ErrorBound Bound;
  for (auto [V, Steps] : Runner.Worst) {
    // The way back to float rounds too.
    double Error = std::ldexp(Steps, -V->Frac) + V->largest() * 0x1p-24;
    Bound.Absolute = std::max(Bound.Absolute, Error);
    Bound.Relative = std::max(Bound.Relative, Error / V->largest());
  }
  return Bound;
}

std::map<Id<Function>, Pin> guardRegions(const Code &In, const Allocation &Made,
                                         Lowered &All) {
  std::map<Id<Function>, Pin> Refused;
  for (auto [Owner, Tolerance] : Made.Regions) {
    if (std::optional<Pin> Why = In.whyNoRegion(Owner, Made)) {
      Refused[Owner] = *Why;
      continue;
    }
    Interpreter Runner(In, Made, All);
    Runner.call(Owner);
    std::function<void(Value &, bool)> Guard = [&, Tolerance = Tolerance](
                                                   Value &V, bool IsResult) {
      if (V.Is == Kind::Clear && V.Number == 0) {
        double Error = Runner.Worst[&V];
        V.Number =
            Error == 0
                ? 0
                : std::floor(Error / (IsResult ? Tolerance : 1) + Error + 1);
        // It would hardly ever get to the end in fixed point.
        Runner.IsUnbounded |=
            !(V.Number < std::min(0x1p30, std::ldexp(V.Seen, V.Frac - 2)));
      }
      for (Value &Part : V.Parts)
        Guard(Part, V.Is == Kind::Leave);
    };
    for (auto &[Node, Root] : All.Roots)
      if (In.P.Exprs[Node].Owner == Owner)
        Guard(Root, false);
    if (Runner.IsUnbounded)
      Refused[Owner] = {"no bound on its error keeps the tolerance",
                        In.P.Decls[In.P.Functions[Owner].Result].Where};
  }
  return Refused;
}

} // namespace amp::fixed
