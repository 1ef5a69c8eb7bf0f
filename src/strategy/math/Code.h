// What every rewrite of this strategy reads, and what it gives.
#pragma once

#include "amp/analysis/Loops.h"
#include "amp/emit/Excerpts.h"
#include "amp/model/Texts.h"

namespace amp::math {

struct Change {
  std::vector<Rewrite> Rewrites;
  /// What goes before a function, by the place where it starts.
  std::map<Span, std::set<std::string>> Attributes, Prototypes;
  /// The places that need the header.
  std::set<Span> Users;
  /// For the report.
  std::string Summary;

  void add(const Change &More);
  bool operator==(const Change &) const = default;
};

struct Code {
  explicit Code(const Program &P);

  /// Without the casts that `precision` has put around it.
  Id<Expr> bare(Id<Expr> Node) const;
  Id<Expr> operand(Id<Expr> Node, size_t Position) const {
    return bare(P.Exprs[Node].Operands[Position]);
  }
  Id<Expr> userOf(Id<Expr> Node) const;
  /// Whether it is a constant that no other build can give another value.
  bool isWrittenNumber(Id<Expr> Node) const;

  /// The text of a node, which must lie in the given one. In a macro's body it
  /// does not.
  Expected<Span> spanOf(Id<Expr> Node, const Span &Within) const;
  /// Quotes it so that it can be a factor.
  Expected<std::vector<Piece>> factor(Id<Expr> Node, const Span &Within) const;
  /// What stands between the operands of a binary operator, if that is just it.
  Expected<Span> operatorOf(Id<Expr> Node) const;
  /// Keeps the parentheses, which may be all that parts it from a keyword.
  Rewrite replacing(Id<Expr> Node, std::vector<Piece> Pieces) const;
  /// Fails if the user or an earlier pass has a claim on it.
  Error checkUnclaimed(Id<Stmt> Node) const;
  Error checkUnclaimed(Id<Expr> Node) const;
  /// Where text can stand before the function that holds a statement.
  Span startOfFunction(Id<Stmt> Within) const;

  std::vector<Id<Expr>> nodesIn(Id<Stmt> Node) const;

  /// The change that all nodes with its text want.
  template <typename Node, typename Maker>
  Expected<Change> agreed(Id<Node> One, Maker Make) const {
    std::optional<Change> Found;
    for (Id<Node> Each : Shared.instancesOf(One)) {
      AMP_CHECK(checkUnclaimed(Each));
      Change Own = AMP_TRY(Make(Each));
      if (Found && Own != *Found)
        return fail("the uses of its text would need different edits");
      Found = std::move(Own);
    }
    return std::move(*Found);
  }

  const Program &P;
  Uses Links;
  EffectAnalysis Effect;
  Texts Shared;
  Excerpts Excerpt;
  /// The nodes that read each variable, and the calls that give each result.
  Table<Decl, std::vector<Id<Expr>>> Readers;

private:
  Error checkUnrewritten(const Span &Where) const;
};

inline bool isFloatOrDouble(Format Real) {
  return Real == Format::Float || Real == Format::Double;
}

inline bool isAdditive(const Expr &E) {
  return E.Op == Operator::Add || E.Op == Operator::Subtract;
}

inline Span between(Span Like, uint32_t Begin, uint32_t End) {
  return {Like.File, Begin, End, Like.Copy};
}

} // namespace amp::math
