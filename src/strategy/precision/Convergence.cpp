// A loop that runs until something falls below 1e-10 may never end in float.
// The run inputs can hide that, by converging exactly or by hitting a limit on
// the iterations. So what such a test reads, and all that the loop computes it
// from, stays in double. A test against DBL_EPSILON adapts instead, provided
// that all of it changes. A loop that counts its steps in a real, as in
// `t += dt`, could take one step more or less, so that stays in double too.
#include "Constants.h"
#include "Decisions.h"

#include <cmath>

namespace amp::precision {
namespace {

/// Float cannot resolve less. Below the second, neither can double: such a
/// test guards against zero.
constexpr double Finest = 1e-6, FinerThanDouble = 1e-20;

struct Threshold {
  bool IsTooFine = false, IsEpsilon = false;
  /// The variables through which it comes.
  std::set<Id<Group>> Through;
};

class LoopReader {
public:
  LoopReader(const Program &P, const Uses &Links, const Groups &Tied)
      : P(P), Links(Links), Tied(Tied) {}

  void read(Id<Stmt> Loop, Hazards &Found);

private:
  bool gather(Id<Stmt> Node, bool BreaksOut);
  bool setsFlag(const Expr &E) const {
    return E.Kind == ExprKind::Bind
               ? Flags.contains(E.Referenced)
               : E.Kind == ExprKind::Assign && E.Op == Operator::None &&
                     Flags.contains(P.Exprs[E.Operands[0]].Referenced);
  }
  bool isInLoop(const Store &Write) const {
    return Inside.contains(Write.Node) ||
           Reached.contains(P.Exprs[Write.Node].Owner);
  }
  bool isFixed(const Store &Write) const {
    return Write.Value && P.Exprs[Write.Node].Op == Operator::None &&
           (P.Exprs[Write.Value].Constant || P.Exprs[Write.Value].IsLimit);
  }
  bool varies(Id<Group> Held) const {
    return llvm::any_of(Tied.All[Held].Stores, [&](const Store &Write) {
      return isInLoop(Write) && !isFixed(Write);
    });
  }
  void findThreshold(Id<Expr> Node, Threshold &Found,
                     std::set<Id<Group>> &Visited) const;
  std::set<Id<Group>> sliceOf(Id<Expr> Test) const;
  void pinStepping(const Expr &Test, Hazards &Found) const;

  const Program &P;
  const Uses &Links;
  const Groups &Tied;
  /// The integers that the loop's condition reads.
  std::set<Id<Decl>> Flags;
  std::set<Id<Expr>> Inside;
  std::set<Id<Function>> Reached;
  std::vector<Id<Expr>> Tests;
};

/// Notes the nodes and tests under a statement. Says whether it can end the
/// loop.
bool LoopReader::gather(Id<Stmt> Node, bool BreaksOut) {
  if (!Node)
    return false;
  const Stmt &S = P.Stmts[Node];
  bool Ends = S.Kind == StmtKind::Return || S.Kind == StmtKind::Goto ||
              (S.Kind == StmtKind::Break && BreaksOut);
  for (Id<Expr> Root : {S.Value, S.Step})
    walk(P, Root, [&](Id<Expr> Part) {
      Inside.insert(Part);
      if (setsFlag(P.Exprs[Part])) {
        Tests.push_back(Part);
        Ends = true;
      }
      return true;
    });
  BreaksOut &= !llvm::is_contained(
      {StmtKind::Loop, StmtKind::DoLoop, StmtKind::Switch}, S.Kind);
  for (Id<Stmt> Child : S.Children)
    Ends |= gather(Child, BreaksOut);
  if (Ends && S.Kind == StmtKind::If)
    Tests.push_back(S.Value);
  return Ends;
}

void LoopReader::findThreshold(Id<Expr> Node, Threshold &Found,
                               std::set<Id<Group>> &Visited) const {
  const Expr &E = P.Exprs[Node];
  if (E.Constant) {
    double Size = std::abs(*E.Constant);
    Found.IsTooFine |= Size < Finest && Size > FinerThanDouble;
  } else if (isEpsilon(E)) {
    Found.IsEpsilon = true;
  } else if (Id<Group> Holder = Tied.OfExpr[Node]) {
    // What the loop computes is tested, and is no threshold.
    if (!E.Ty.isReal() || !Visited.insert(Holder).second || varies(Holder))
      return;
    for (const Store &Write : Tied.All[Holder].Stores) {
      Threshold Given;
      if (Write.Value)
        findThreshold(Write.Value, Given, Visited);
      Found.IsTooFine |= Given.IsTooFine;
      Found.IsEpsilon |= Given.IsEpsilon;
      if (Given.IsEpsilon)
        Found.Through.insert(Holder);
      Found.Through.merge(Given.Through);
    }
  } else if (E.Op == Operator::Multiply || E.isComparison() ||
             E.Kind == ExprKind::Cast) {
    for (Id<Expr> Operand : E.Operands)
      findThreshold(Operand, Found, Visited);
  }
}

/// The groups that the loop writes and that flow into the test.
std::set<Id<Group>> LoopReader::sliceOf(Id<Expr> Test) const {
  std::map<Id<Group>, std::vector<Id<Expr>>> Complex;
  auto NoteComplex = [&](Id<Expr> Node) {
    if (Tied.OfExpr[Node] && isComplexArithmetic(P, P.Exprs[Node]))
      Complex[Tied.OfExpr[Node]].push_back(Node);
  };
  llvm::for_each(Inside, NoteComplex);
  for (Id<Function> Each : Reached)
    llvm::for_each(Links.Nodes[Each], NoteComplex);
  std::set<Id<Group>> Visited, Written;
  for (std::vector<Id<Expr>> Pending = {Test}; !Pending.empty();) {
    Id<Expr> Value = Pending.back();
    Pending.pop_back();
    walk(P, Value, [&](Id<Expr> Node) {
      Id<Group> Read = Tied.OfExpr[Node];
      if (Read && Visited.insert(Read).second)
        for (const Store &Write : Tied.All[Read].Stores)
          if (isInLoop(Write)) {
            Written.insert(Read);
            Pending.push_back(Write.Value);
          }
      // Complex numbers pass between a group's members without a store.
      if (auto Work = Complex.extract(Read)) {
        Written.insert(Read);
        llvm::append_range(Pending, Work.mapped());
      }
      return true;
    });
  }
  return Written;
}

void LoopReader::pinStepping(const Expr &Test, Hazards &Found) const {
  for (Id<Expr> Side : Test.Operands) {
    if (!Tied.OfExpr[Side] || !Tied.All[Tied.OfExpr[Side]].IsScalar)
      continue;
    for (const Store &Write : Tied.All[Tied.OfExpr[Side]].Stores) {
      Operator Op = P.Exprs[Write.Node].Op;
      if (!isInLoop(Write) || (Op != Operator::Add && Op != Operator::Subtract))
        continue;
      for (Id<Expr> Part : {Test.Operands[0], Test.Operands[1], Write.Value})
        // A step that the loop itself computes is not meant to fit exactly.
        if (Id<Group> Of = Part ? Tied.OfExpr[Part] : Id<Group>();
            Of && Tied.All[Of].IsScalar && (Part != Write.Value || !varies(Of)))
          Found.Pins.try_emplace(
              Of, Pin{"it decides how many steps a loop takes", Test.At});
    }
  }
}

void LoopReader::read(Id<Stmt> Loop, Hazards &Found) {
  const Stmt &S = P.Stmts[Loop];
  walk(P, S.Value, [&](Id<Expr> Part) {
    const Expr &E = P.Exprs[Part];
    if (E.Referenced && E.Ty.Kind == TypeKind::Integer)
      Flags.insert(E.Referenced);
    return true;
  });
  gather(Loop, false);
  Tests.clear();
  for (Id<Stmt> Child : S.Children)
    gather(Child, true);
  Tests.push_back(S.Value);
  std::vector<Id<Function>> Called;
  for (Id<Expr> Node : Inside)
    if (P.Exprs[Node].Callee)
      Called.push_back(P.Exprs[Node].Callee);
  Reached = reachableFrom(P, Links, Called);

  for (Id<Expr> Test : Tests)
    walk(P, Test, [&](Id<Expr> Node) {
      const Expr &E = P.Exprs[Node];
      if (!E.isComparison() || E.Computed != Format::Double)
        return true;
      if (Test == S.Value)
        pinStepping(E, Found);
      Threshold Limit;
      std::set<Id<Group>> Visited;
      findThreshold(Node, Limit, Visited);
      if (Limit.IsTooFine) {
        for (Id<Group> Needed : sliceOf(Node))
          Found.Pins.try_emplace(
              Needed,
              Pin{"a loop ends on a test of it that is finer than float "
                  "resolves",
                  E.At});
      } else if (Limit.IsEpsilon) {
        Limit.Through.merge(sliceOf(Node));
        Found.Together.push_back(std::move(Limit.Through));
      }
      return true;
    });
}

} // namespace

void findConvergenceTests(const Program &P, const Uses &Links,
                          const Groups &Tied, Hazards &Found) {
  for (Id<Stmt> Node : P.Stmts.ids())
    if (StmtKind Kind = P.Stmts[Node].Kind;
        Kind == StmtKind::Loop || Kind == StmtKind::DoLoop)
      LoopReader(P, Links, Tied).read(Node, Found);
}

} // namespace amp::precision
