// What fixed point needs to know of a program, whatever the formats.
#pragma once

#include "Allocation.h"
#include "amp/analysis/Loops.h"
#include "amp/model/Texts.h"

namespace amp::fixed {

/// A counted loop, in a text of its own that code can be put around.
struct LoopShape : CountedLoop {
  Span Extent;
  /// It holds no other loop and no call, so we see all that it touches.
  bool IsPlain = false;
  /// The whole expressions that each trip evaluates.
  std::set<Id<Expr>> Steps;
  std::set<Id<Group>> Written;
  /// Its reads and writes of reals.
  std::vector<Id<Expr>> Accesses;

  bool isInclusive() const {
    return Test == Operator::LessEqual || Test == Operator::GreaterEqual;
  }
};

class Code {
public:
  explicit Code(const Program &P);

  /// The whole expression that it is part of.
  Id<Expr> topOf(Id<Expr> Node) const;
  /// The block of the innermost loop around a whole expression, if any.
  Id<Stmt> loopAround(Id<Expr> Top) const;
  /// Null if it has no such shape.
  const LoopShape *shapeOf(Id<Stmt> Loop) const;

  /// Whether what it reads is the same on every trip of a plain loop.
  bool isInvariant(Id<Expr> Node, const LoopShape &Loop) const;
  /// Whether the two name one place, which nothing else in the loop touches,
  /// and which is the same on every trip.
  bool isPrivate(Id<Expr> Written, Id<Expr> Read, const LoopShape &Loop) const;

  /// Whether it has a variable that one of our temporaries would hide.
  bool usesOurNames(Id<Function> Each) const;

  /// Why a group cannot be held in fixed point, if it cannot.
  std::optional<Pin> pinOf(Id<Group> Each) const;
  /// Why a function could not start again in float, with these groups fixed.
  std::optional<Pin> whyNoRegion(Id<Function> Each,
                                 const Allocation &Made) const;
  /// Whether it lives and dies within one call of the function.
  bool isLocalTo(Id<Group> Each, Id<Function> Owner) const;

  const Program &P;
  const Uses Links;
  const Groups Tied;
  const EffectAnalysis Effect;
  const Texts Shared;

private:
  void findPins();
  void findPinsOfCall(Id<Expr> Node);
  void findUnseenUses();
  void pin(Id<Group> Each, std::string Reason, Span Where);

  std::map<Id<Expr>, Id<Stmt>> Statements;
  std::map<Id<Group>, Pin> Pins;
  mutable std::map<Id<Stmt>, std::optional<LoopShape>> Shapes;
};

/// `sqrt` for a call of `sqrtf`, if the library has it in fixed point.
std::string fixedFunctionOf(const Program &P, const Expr &Call);

/// A sign, a cast or a choice: it is in fixed point if its operand is.
bool passesOn(const Expr &E);

} // namespace amp::fixed
