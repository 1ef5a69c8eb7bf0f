// Where operations and their operands are written, and whether a call may
// stand there.
#pragma once

#include "amp/analysis/Effects.h"
#include "amp/analysis/Ranges.h"
#include "amp/model/Texts.h"

namespace amp::operators {

/// The text of an operator, a cast or a call, which holds that of its operands.
struct Site {
  Span Where;
  llvm::SmallVector<Span, 3> Operands;
};

/// A program, with all that selection asks about it.
class Sites {
public:
  explicit Sites(const Program &P);

  const Program &P;
  Uses Links;
  Texts Written;
  EffectAnalysis Effect;
  Ranges Proven;
  /// A call of libm must stay, as its `errno` may be read.
  bool ReadsErrno = false;

  /// None if no one text spells it, or an earlier pass has replaced that.
  std::optional<Site> of(Id<Expr> Node) const;
  /// The token that makes it what it is. All nodes with one key must agree.
  Span keyOf(Id<Expr> Node) const;
  llvm::ArrayRef<Id<Expr>> sharersOf(const Span &Key) const;

  /// Why it must stay as it is; empty if it need not.
  std::string whyLeft(Id<Expr> Node) const;
  /// Why nothing in the function may change.
  std::string whyLeft(Id<Function> Owner) const;
  /// Whether a call may be put around it.
  bool mayWrap(Id<Expr> Node) const;
  /// Whether the text reaches the patch, and means what the model says.
  bool isUntouched(const Span &Text) const;

  /// Whether the compiler computes it.
  bool isConstant(Id<Expr> Node) const;
  /// Whether its value goes unused.
  bool isDiscarded(Id<Expr> Node) const;
  /// Whether its context only asks if it is true.
  bool isTested(Id<Expr> Node) const;
  /// The type to which its context converts it, where that is ours to do.
  std::optional<Type> demandOn(Id<Expr> Node) const;

private:
  bool isPrinted(const Span &Text) const;
  bool isConstexpr(const Function &F) const;
  bool isInRiskyMacro(const Span &Where) const;
  void readStatements();

  std::map<Span, std::vector<Id<Expr>>> Sharers;
  std::set<Id<Expr>> Discarded, Tested, Atomic;
  mutable Table<Expr, std::optional<bool>> Constants;
};

/// That of a node, or of what an inserted cast or an argument's Bind holds.
Span textOf(const Program &P, Id<Expr> Node);

/// Whether `Outer` is `Inner` in any number of parentheses.
bool encloses(const Program &P, const Span &Outer, const Span &Inner);

/// Where the program uses rounding modes or exception flags, if it does.
std::optional<Span> useOfEnvironment(const Program &P);

} // namespace amp::operators
