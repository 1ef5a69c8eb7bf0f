// The walk behind `lower`. Lower.cpp finds the roots, Expressions.cpp builds
// their values, and Hoist.cpp and Tiles.cpp work on the loops around them.
#pragma once

#include "Lower.h"

namespace amp::fixed {

struct Addend {
  Id<Expr> Node;
  bool IsNegated = false;
};

inline bool isSum(Operator Op) {
  return Op == Operator::Add || Op == Operator::Subtract;
}

class Lowering {
public:
  Lowering(const Code &In, const Allocation &Made)
      : In(In), P(In.P), Made(Made) {}

  void lowerTop(Id<Expr> Top);
  void enterRegions();
  void lowerTiles();

  Lowered Result;

private:
  const QFormat *formatOf(Id<Expr> Node) const {
    auto Known = Made.Stored.find(In.Tied.OfExpr[Node]);
    // To its callers, a region's parameters are still floats.
    return Known == Made.Stored.end() ||
                   (IsInRegion &&
                    !In.isLocalTo(Known->first, P.Exprs[Node].Owner))
               ? nullptr
               : &Known->second;
  }
  bool isComputed(Id<Expr> Node) const {
    const Expr &E = P.Exprs[Node];
    return E.Ty.isReal() && !E.Constant && E.Computed != Format::None &&
           Made.factOf(Node).Significant > 0;
  }
  /// Where the plan is silent, the code is cold and can afford every bit.
  Fact demandOn(Id<Expr> Node) const {
    Fact Known = Made.factOf(Node);
    Known.Significant = Known.Significant ? Known.Significant : AllBits;
    return Known;
  }
  /// Without a profile, we cannot choose a format for the operation of `x +=
  /// y`.
  bool updatesInFloat(Id<Expr> Store) const {
    return P.Exprs[Store].Op != Operator::None && !isComputed(Store) &&
           !IsInRegion;
  }
  bool isFixed(Id<Expr> Node) const;
  bool isTried(Id<Expr> Choice) const;
  bool isCompared(Id<Expr> Node) const;
  bool isUsed(Id<Expr> Node) const;
  bool isRepeatable(Id<Expr> Place) const;
  bool isSpelledOut(Id<Expr> Constant) const;

  void visit(Id<Expr> Node);
  void visitOperands(Id<Expr> Node);
  void visitScan(Id<Expr> Node);

  Value leaf(Kind Is, Id<Expr> Node);
  Value entered(Value Leaf, Want Wanted);
  Value integerOf(Id<Expr> Node);
  Value valueOf(Id<Expr> Node, Want Wanted);
  Value wordOf(Id<Expr> Node, Want Wanted = {}) {
    return narrowed(valueOf(Node, Wanted), Wanted, demandOn(Node));
  }
  double seenOf(Id<Expr> Node) const;
  void findAddends(Addend Whole, std::vector<Addend> &Into);
  void findFactors(Id<Expr> Node, std::vector<Id<Expr>> &Into);
  Value sumOf(llvm::ArrayRef<Addend> Addends, Want Wanted, const Fact &Known);
  Value productOf(std::vector<Id<Expr>> Factors, Want Wanted, Fact Known);
  Value operationOf(Id<Expr> Node, Want Wanted);
  Value clearOfZero(Value V);
  Value choiceOf(Id<Expr> Node, Want Wanted);
  Value comparisonOf(Id<Expr> Node);
  Value left(Value V, Id<Expr> Node);
  Value updatedInFloat(Id<Expr> Node, Value Place);
  Value storeOf(Id<Expr> Node);
  std::optional<Value> runningSumOf(Id<Expr> Node);
  Value temporaryFor(const Value &Held, const char *Stem);
  void hoistFrom(Value &V);
  std::optional<Tile> tileOf(const LoopShape &Root);

  const Code &In;
  const Program &P;
  const Allocation &Made;
  uint32_t Temporaries = 0;
  // Of the expression at hand.
  const LoopShape *Loop = nullptr;
  bool IsInRegion = false;
};

} // namespace amp::fixed
